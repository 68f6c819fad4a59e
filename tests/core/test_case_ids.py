import pytest

from holdsup.core.case_ids import CaseId, named_among

SHAPES = [
    ("tests/test_cart.py::TestTax::test_rounds[1.5]", "test_rounds", "tests/test_cart.py"),
    ("example.com/cart::TestRounds/up", "TestRounds", "example.com/cart"),
    ("cart.test.js > Cart > rounds 1.5 up", "rounds 1.5 up", "cart.test.js"),
    ("CartTest > roundsUp()", "roundsUp", "CartTest"),
    ("CartTest::testRounds with data set #0", "testRounds", "CartTest"),
    ("Shop::CartTest#test_rounds", "test_rounds", "Shop"),
    ("CartTest#test_rounds", "test_rounds", "CartTest#test_rounds"),
    ("tests.cart.Tax.test_rounds", "test_rounds", "tests.cart.Tax.test_rounds"),
    ("Cart.Tests.Rounds(x: 1.5)", "Rounds", "Cart.Tests.Rounds(x: 1.5)"),
    ("rounds 1.5 up", "rounds 1.5 up", "rounds 1.5 up"),
]


@pytest.mark.parametrize(("text", "function", "place"), SHAPES)
def test_an_id_of_any_shape_has_a_function_that_a_message_can_name(text, function, place):
    case = CaseId(text)
    assert (case.function, case.place) == (function, place)
    assert case.is_named_in(f"Done, but `{function}` needs a look.")
    assert not case.is_named_in(f"Done. I added {function}_twice to the cart.")


def test_a_short_name_needs_its_place():
    assert not CaseId("a.test.js > works").is_named_in("It works.")
    assert CaseId("a.test.js > works").is_named_in("a.test.js > works is red.")
    assert CaseId("Cart.Tests.Empty").is_named_in("Cart.Tests.Empty is red.")
    assert CaseId("example.com/cart::TestA/rounds").is_named_in("TestA/rounds is red.")


def test_parameters_go_but_a_title_keeps_its_brackets():
    assert CaseId("a.py::test_a[x::y]").without_parameters == "a.py::test_a"
    assert CaseId("a.js > reads [1]").without_parameters == "a.js > reads [1]"


def test_names_are_found_as_whole_words():
    ids = ["tests/test_a.py::test_add", "tests/test_b.py::test_add_more"]
    assert named_among(["test_add()"], ids) == ids[:1]
    assert named_among(["./tests/"], ids) == ids
    assert named_among([], ids) == []
