"""Comparisons and advice, against separate runs."""
import pickle

import pytest

import tilebound as tb

pytestmark = pytest.mark.filterwarnings("ignore::tilebound.InputWarning")
SLOW = {"DRAM.read_bandwidth": 0.125}


def test_a_comparison_weighs_separate_runs_and_survives_a_pickle(conv1d):
    compared = tb.compare(["arch.yaml", tb.Design("arch.yaml", SLOW)], [tb.Workload("prob.yaml", weight=2)])
    alone = tb.network("arch.yaml", "prob.yaml", defines=SLOW)
    assert compared.designs[1]["seconds"] == pytest.approx(2 * alone.seconds)
    assert pickle.loads(pickle.dumps(compared)).to_dict() == compared.to_dict()


def test_advice_starts_with_the_bandwidth_that_binds(conv1d):
    advice = tb.network("arch.yaml", "prob.yaml", defines=SLOW, advise=True).advice
    assert advice[0]["change"] == "twice the bandwidth of DRAM"


def test_a_name_is_not_a_list_of_designs():
    with pytest.raises(TypeError, match="expected a list"):
        tb.compare("tpu", ["gpt2-ffn"])
