"""The maps, each with a caption that says what its colours do and do not mean."""

from functools import partial

from advisor.campaign.frames import counted
from advisor.report.campaign import layers
from advisor.report.campaign.axes import Axes
from advisor.report.campaign.canvas import Dots
from advisor.report.campaign.labels import listed
from advisor.report.campaign.layers import Regions, Shades
from advisor.report.campaign.maps import Picture
from advisor.report.campaign.plane import Plane, slices_of
from advisor.report.campaign.study import Study
from advisor.report.page import Block, Chart, Charts, Text


def blocks(study: Study, plane: Plane, axes: Axes) -> list[Block]:
    picture, first = Picture(plane), study.findings[0]
    main = layers.joint_regions(study) if len(study.findings) > 1 else layers.regions(study, first)
    shown: dict[str, Regions | Shades | None] = {"map": main}
    if study.has_model:
        shown["uncertainty"] = layers.doubt(study, main)
    for finding in study.findings:
        values = layers.numbers(study, finding)
        if len(study.findings) > 1:
            shown[f"map{finding.suffix}"] = values or layers.regions(study, finding)
        else:
            shown |= {"values": values, "values-uncertainty": layers.spread(study, finding)}
    charts = [_chart(name, picture, layer, _caption(picture, layer)) for name, layer in shown.items() if layer]
    found: list[Block] = [Text(_introduction(study, plane)), Charts(charts)]
    if study.has_model and (slices := slices_of(plane, axes)):
        rest = f" Each still sums up {listed(list(slices[0].hidden))}." if slices[0].hidden else ""
        charts = [_chart(f"slice-{number}", Picture(each), main, "") for number, each in enumerate(slices, 1)]
        found += [Text(f"Slices of the first map, with only the experiments that lie in them.{rest}")]
        found += [Charts(charts, small=True)]
    return found


def _chart(name: str, picture: Picture, layer: Regions | Shades, caption: str) -> Chart:
    return Chart(name, caption, partial(picture.draw, layer=layer), picture.size(layer))


def _introduction(study: Study, plane: Plane) -> str:
    drawn, total = len(plane.rows), len(study.snapshot.pool)
    candidates = counted(total, "candidate") if drawn == total else f"{drawn:,} of the {total:,} candidates"
    sentences = [f"{candidates}, by {plane.in_words}{f': {plane.chosen}' * bool(plane.chosen)}."]
    if blank := len(plane.slice.rows) - drawn:
        sentences.append(f"{blank:,} with a blank or no amount on these axes can't be placed.")
    if plane.hidden:
        sentences.append(f"They also differ in {listed(list(plane.hidden))}; --axes and --fix give other views.")
    return " ".join(sentences)


def _caption(picture: Picture, layer: Regions | Shades) -> str:
    is_dots, is_mixed = isinstance(picture.canvas, Dots), picture.canvas.is_mixed
    if isinstance(layer, Shades):
        what = layer.label + (", averaged over the candidates at each place." if is_mixed else ".")
        if layer.borders is not None and not (is_dots or is_mixed):
            what += " The white line bounds the target."
        return what + " The next experiments are most use where it is dark." * layer.is_chance
    if layer.calls is None:
        return "The candidates, in grey, and the experiments so far."
    if is_dots:
        return "Each pale dot is a candidate, in the colour of its predicted class. Solid marks are results."
    if not is_mixed:
        return "Pale colours are the predicted classes. Solid marks are results."
    if len(layer.names) == 2:
        return f"The share of each place's candidates predicted as “{layer.names[layer.lead]}”. Marks are results."
    return "The class predicted most often at each place, paler where others are predicted too. Marks are results."
