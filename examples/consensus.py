"""One number from three libraries' models, whose vocabularies differ. Needs the tomotopy extra."""

from pathlib import Path

import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from gensim.parsing.preprocessing import preprocess_documents
from gensim.test.utils import datapath

import gensim_rg as rg

texts = preprocess_documents(Path(datapath("lee_background.cor")).read_text(encoding="utf-8").splitlines())
dictionary = Dictionary(texts)
corpus = [dictionary.doc2bow(text) for text in texts]

gibbs = tomotopy.LDAModel(k=50, min_cf=3, rm_top=5, seed=0)
for text in texts:
    gibbs.add_doc(text)
gibbs.train(100, workers=1)

models = {
    "gensim": LdaModel(corpus, num_topics=50, id2word=dictionary, random_state=0),
    "tomotopy": gibbs,
    "plsa": rg.PlsaModel(texts, num_topics=50),
}
print(rg.suggest(models, corpus))

print("\nThe published rule, which needs no corpus and hardly follows its number of topics:")
print(rg.suggest(models, criterion="renyi"))
