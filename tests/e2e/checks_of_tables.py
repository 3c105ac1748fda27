"""Runs in a plain pvpython: tables as people save them."""

import io
import pathlib
import random

import numpy
import paraview_post as post
from numpy.testing import assert_allclose, assert_raises_regex
from paraview_post.opening.tables.cleaning import Table

CLEAN = "x,name,T\n1.5,a b,1200.5\n-2,c,nan\n"


def table_of(content, decimal="auto"):
    pathlib.Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Table("table", decimal)


def cleaned(content, decimal="auto"):
    table_of(content, decimal).write(text := io.StringIO())
    return text.getvalue()


def check_clean_table_needs_no_repairs():
    assert not table_of(CLEAN).repairs


def check_table_saved_any_way_reads_the_same():
    for messy in (
        "\ufeffx;name;T\r\n1,5;a b;1.200,5\r\n-2;c;\r\n",
        "x\tname\tT\n\n1.5\ta b\t1200.5\n\t\t\n-2\tc\tN/A",
        'Run 7, final\n\nx,name,T\n"1,5",a b,"1200,5"\n-2,c\nEnd of report\n',
        'sep=;\nx ; name ; T\r1.5 ; "a b" ; 1,200.5\r−2 ; c ; nan\r',
        "Title,,,\n,x,name,T\n,1.5,a b,1200.5\n,-2,c,-\n",
        "x,name,T\nm,,K\n1.5,a b,1200.5\n-2,c,#DIV/0!\nTotal,,1200.5\n",
    ):
        assert cleaned(messy) == CLEAN and table_of(messy).repairs, messy


def check_excels_encodings_are_read():
    assert [cleaned("€,µ\n1,2\n".encode(name)) for name in ("utf-16", "cp1252")] == ["€,µ\n1,2\n"] * 2


def check_columns_without_a_header_are_numbered():
    assert cleaned("1 2\n3  4\n") == "Column 1,Column 2\n1,2\n3,4\n"
    assert cleaned("a,1.5\nb,2\n") == "Column 1,Column 2\na,1.5\nb,2\n"


def check_names_come_from_the_comment_that_fits_the_rows():
    assert cleaned("# Run 7\n# t p\n1 2\n3 4\n") == "t,p\n1,2\n3,4\n"
    assert cleaned("% Model: a.mph\n% x  y  T (K)\n0 0 300\n") == "x,y,T (K)\n0,0,300\n"
    assert cleaned("# t p\n# [s] [Pa]\n1 2\n") == "t,p\n1,2\n"
    assert cleaned("#name,n\na,1\nb,2\n") == "name,n\na,1\nb,2\n"


def check_names_come_from_a_tecplot_header():
    assert cleaned('TITLE="a"\nVARIABLES = "t s"\n"p"\n1, 2\n3, 4\n5, 6\n') == "t s,p\n1,2\n3,4\n5,6\n"


def check_vectors_become_columns():
    assert cleaned("# t U\n1 (1 2 3)\n") == "t,U_x,U_y,U_z\n1,1,2,3\n"
    assert cleaned("t,U\n1,(1,2.5)\n") == "t,U_x,U_y\n1,1,2.5\n"
    assert cleaned("# t a b\n1\t2 3\n") == "t,a,b\n1,2,3\n"


def check_header_after_a_restart_is_left_out():
    assert cleaned("t p\n1 2\nt p\n2 3\n") == cleaned("# t p\n1 2\n# t p\n2 3\n") == "t,p\n1,2\n2,3\n"


def check_row_that_may_be_data_is_kept():
    for text in ("k,n\na,4\nb,5\nsum,9\n", "k,n\nA,<0.01\nB,2\nC,3\n", "k,n\n#1,4\n#2,5\n", "k,2020\na,1\nb,2\n"):
        assert cleaned(text) == text


def check_empty_cell_is_nan():
    assert cleaned("a,b\n1,\n2,\n") == "a,b\n1,nan\n2,nan\n"
    assert cleaned("k,n\na,1\nb,2\nc,\n") == "k,n\na,1\nb,2\nc,nan\n"


def check_doubt_about_a_kept_row_is_told():
    [remark] = table_of("k,n\na,4\nb,5\nsum,9\n").remarks
    assert "line 4 is kept" in remark


def check_ambiguity_is_named():
    for text, fault in {
        "a;b\n1;2\n1.234;3\n": "line 3 has 1.234",
        "a;b\n1,5;2.5\n": "set decimal",
        "a,b\n1,2\n1,5,2\n3,4\n": "line 3 has 3 values",
        'a,b\n1,2\n1,"2\n': "line 3 opens a quote that never closes",
        "a,b\n": "no rows",
    }.items():
        assert_raises_regex(ValueError, fault, table_of, text)


def check_decimal_settles_an_ambiguity():
    assert cleaned("a;b\n1.234;3\n", "comma") == "a,b\n1234,3\n"


def check_leading_zero_settles_an_ambiguity():
    assert cleaned("a;b\n1,234;3\n0,125;4\n") == "a,b\n1.234,3\n0.125,4\n"


def check_long_table_has_its_numbers_however_it_is_saved():
    """Each table is many pieces long, and has one oddity far from its start."""
    for seed in range(8):
        chance, numbers = random.Random(seed), numpy.random.default_rng(seed).normal(0, 2000, (12_000, 3)).round(4)
        delimiter, mark = chance.choice([(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("  ", ".")])
        lines = [delimiter.join(f"{one:.4f}".replace(".", mark) for one in row) for row in numbers]
        lines.insert(chance.randrange(6000, 12_000), chance.choice(["", "# restart", delimiter.join("abc")]))
        file = pathlib.Path(f"{seed}.txt")
        file.write_bytes(chance.choice(["\n", "\r\n"]).join([delimiter.join("abc"), *lines]).encode())
        table = post.open(file)
        assert_allclose(numpy.column_stack([post.values(table, name) for name in "abc"]), numbers)
