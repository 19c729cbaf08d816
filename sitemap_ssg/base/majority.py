"""What "most" means, wherever a rule judges by what most pages or words do."""


def is_most(part: float, whole: float, *, at_least: int = 0) -> bool:
    """Whether `part` is more than half of `whole`.

    Half of a small site is only a page or two, which may agree by chance. So a rule can ask for
    `at_least` a certain number as well.
    """
    return part * 2 > whole and part >= at_least


def least_majority(whole: int, *, at_least: int = 0) -> int:
    """The smallest number for which `is_most` holds."""
    return max(whole // 2 + 1, at_least)
