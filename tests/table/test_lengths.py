import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.table.bases import Base, parse_base
from rules.table.lengths import MM, parse_length, parse_pair


@pytest.mark.parametrize(
    ("text", "inches"),
    [
        ("25.4mm", 1),
        ("2,54 CM", 1),
        ("1.27 m", 50),
        ('6"', 6),
        ("6”", 6),
        ("6″", 6),
        ("4'", 48),
        ("4 ft 6 in", 54),
        ("4′ 6″", 54),
        ("1/2 in", 0.5),
        ("1 1/2 in", 1.5),
        ("1½in", 1.5),
        ("  3\u00a0Inches ", 3),
        ("-2in", -2),
    ],
)
def test_a_length_is_read_as_people_write_it(text, inches):
    assert parse_length(text) == pytest.approx(inches)


@pytest.mark.parametrize(
    ("value", "cause"),
    [(25, "no unit"), ("2,5", "no unit"), ("6 cubits", "not a length"), ("1/0 in", "zero"), ("1,220 mm", "could mean")],
)
def test_a_bad_length_says_why(value, cause):
    with pytest.raises(ValueError, match=cause):
        parse_length(value)


@given(st.decimals(0, 999, places=2), st.sampled_from(["mm", "CM", " in", '"']), st.sampled_from(".,"))
def test_any_number_reads_back(number, unit, point):
    inches = float(number) * {"mm": MM, "CM": 10 * MM}.get(unit, 1)
    assert parse_length(f"{number}{unit}".replace(".", point)) == pytest.approx(inches)


@given(st.text("0123456789.,/ '\"mcinftx×½-ovalre", max_size=14) | st.text(max_size=8))
def test_any_text_gives_a_size_or_a_message(text):
    for parse in (parse_length, parse_pair, parse_base):
        try:
            parse(text)
        except ValueError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize("text", ["60x35mm oval", "35 × 60 mm OVAL", "Oval 6cm x 3,5cm"])
def test_an_oval_lies_along_its_heading_in_whichever_order_it_is_typed(text):
    base = parse_base(text)
    assert (base.shape, base.depth, base.width) == ("oval", pytest.approx(60 * MM), pytest.approx(35 * MM))


def test_a_rectangle_is_frontage_by_depth():
    assert parse_base("4x2in rect") == Base("rect", width=4, depth=2)
    assert parse_base("4x2in rect").outline(0, 0, 90).max(axis=0) == pytest.approx([2, 1])


def test_two_lengths_with_no_shape_are_ambiguous():
    with pytest.raises(ValueError, match="which shape"):
        parse_base("60x35mm")
