from neatarena.lab.io.csv import csv_text

ROWS = [{"a": 1, "b": 0.5}, {"b": "x,y"}]


def test_the_columns_are_those_given_or_else_those_of_the_first_row():
    assert csv_text(ROWS) == 'a,b\n1,0.5\n,"x,y"\n'
    assert csv_text(ROWS, ["b", "a"], header=False) == '0.5,1\n"x,y",\n'
    assert (csv_text([]), csv_text([], ["a"])) == ("", "a\n")


def test_only_formulas_are_quoted():
    values = ["-0.5", "+1e-3", -2, "-1+1", "@a", "=1", "a=1"]
    assert csv_text({"x": x} for x in values).split() == [
        "x",
        "-0.5",
        "+1e-3",
        "-2",
        "'-1+1",
        "'@a",
        "'=1",
        "a=1",
    ]
