from advisor.report.campaign.study import Study
from advisor.report.page import Block


def blocks(study: Study) -> list[Block]:
    return []
