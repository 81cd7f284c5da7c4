"""OpenCV's tag dictionaries, and how many tags each holds."""

from rules.table.words import one_of, plain

TAGS_IN = {
    **{f"DICT_{bits}X{bits}_{count}": count for bits in (4, 5, 6, 7) for count in (50, 100, 250, 1000)},
    "DICT_ARUCO_ORIGINAL": 1024,
    "DICT_APRILTAG_16h5": 30,
    "DICT_APRILTAG_25h9": 35,
    "DICT_APRILTAG_36h10": 2320,
    "DICT_APRILTAG_36h11": 587,
    "DICT_ARUCO_MIP_36h12": 250,
}


def parse_dictionary(value: object) -> str:
    return one_of(value if plain(str(value)).startswith("dict") else f"DICT_{value}", TAGS_IN, "dictionary")


def larger_dictionary(name: str) -> str | None:
    """The dictionary to take when this one runs out: the largest of its family, if it has one."""
    family = f"{name.rpartition('_')[0]}_1000"
    larger = family if family in TAGS_IN else "DICT_4X4_1000"
    return larger if TAGS_IN[larger] > TAGS_IN[name] else None


def keeps_tags(old: str, new: str) -> bool:
    """Whether every tag of one dictionary is the same in another. OpenCV cuts each family from one list."""
    return old.rpartition("_")[0] == new.rpartition("_")[0] and (old == new or TAGS_IN[new] == 1000)
