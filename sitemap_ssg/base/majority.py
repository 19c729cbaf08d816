"""What "most" means, wherever a rule judges by what most pages or words do."""


def is_most(some: float, of_all: float, *, at_least: int = 0) -> bool:
    """Whether `some` is more than half of `of_all`.

    Half of a small site is only a page or two, which may agree by chance. So a rule can ask for
    `at_least` a certain number as well.
    """
    return some * 2 > of_all and some >= at_least


def least_majority(of_all: int, *, at_least: int = 0) -> int:
    """The smallest number for which `is_most` holds."""
    return max(of_all // 2 + 1, at_least)
