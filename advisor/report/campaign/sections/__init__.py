"""One file a section of the report. Each has `blocks`, which gives nothing if the section has nothing to say."""
