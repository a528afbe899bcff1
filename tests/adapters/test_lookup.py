import subprocess
import sys

import numpy as np
import pytest
from gensim.models import LdaModel, LdaSeqModel, LsiModel

import gensim_rg as rg


def test_lsi_is_refused_by_class_and_by_sign(bags, dictionary):
    model = LsiModel(bags, 4, dictionary, random_seed=0)
    with pytest.raises(TypeError, match=r"from a gensim\.LsiModel\. Supported: .*gensim\.LdaModel"):
        rg.adapt(model)
    with pytest.raises(ValueError, match="negative"):
        rg.adapt(model.get_topics())


def test_other_classes_are_refused_by_name(dictionary):
    with pytest.raises(TypeError, match="gensim.LdaSeqModel"):
        rg.adapt(LdaSeqModel(time_slice=[1], id2word=dictionary))
    with pytest.raises(TypeError, match="builtins.object.*tomotopy.*MALLET"):
        rg.adapt(object())


def test_a_users_subclass_is_read_like_its_parent(bags, dictionary):
    class Tuned(LdaModel):
        pass

    assert rg.adapt(Tuned(bags, 3, dictionary, iterations=2)).merge == "vlda"


def test_arrays_and_solutions_need_no_adapter():
    solution = rg.adapt(np.eye(3))
    assert solution.merge == "plsa"
    assert rg.adapt(solution) is solution


def test_finding_adapters_imports_no_model_library():
    script = (
        "import sys, gensim_rg.inputs.trained.adapter as a\n"
        "for name, entry in a._registered().items():\n"
        "    assert issubclass(entry.load(), a.Adapter), name\n"
        "print({'gensim', 'sklearn', 'tomotopy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
