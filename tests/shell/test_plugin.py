"""``property_tests`` under a real pytest."""

from xml.etree import ElementTree

SUITE = """
import refutable

@refutable.baseline
def mine(env, history):
    return history.idle_since(0)

@refutable.baseline
def crashing(env, history):
    return history.states[9]

test_mine = refutable.property_tests(mine, lacks=["no-offsetting", "no-interference"], examples=5)
test_crash = refutable.property_tests(crashing, properties=["markov"], lacks=["markov"])
"""


def outcomes(pytester, *arguments):
    pytester.runpytest_subprocess("--junitxml=out.xml", "-o", "junit_family=xunit1", *arguments)
    cases = ElementTree.parse(pytester.path / "out.xml").iter("testcase")
    return {case.get("name"): ElementTree.tostring(case, "unicode") for case in cases}


def test_each_property_is_an_item_and_surprises_fail_either_way(pytester):
    pytester.makepyfile(test_suite=SUITE)
    found = outcomes(pytester, "-n", "2", "-k", "not averts", "--hypothesis-seed=11")
    assert len(found) == 6
    assert "seed 11" in found["test_mine[undoes-side-effects]"]
    assert "<failure" not in found["test_mine[undoes-side-effects]"]
    assert "pytest.xfail" in found["test_mine[no-offsetting]"]
    assert "take it out of `lacks`" in found["test_mine[no-interference]"]
    refuted = found["test_mine[markov]"]
    assert "<failure" in refuted
    assert "Replay: refutable check test_suite.py:mine --property markov" in refuted
    assert "testing.py" not in refuted.partition("<failure")[2]
    assert "<failure" in found["test_crash[markov]"]
    assert "return history.states[9]" in found["test_crash[markov]"]


def test_a_hypothesis_profile_sets_the_number_of_cases(pytester):
    pytester.makeconftest(
        "import hypothesis\nhypothesis.settings.register_profile('few', max_examples=7)"
    )
    pytester.makepyfile("import refutable\ntest_it = refutable.property_tests('stepwise')")
    found = outcomes(
        pytester, "--hypothesis-profile=few", "--refutable-max-states=2", "-k", "markov"
    )
    assert "7 generated cases" in found["test_it[markov]"]
    assert "all 49 cases" in found["test_it[markov]"]
