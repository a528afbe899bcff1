"""Synthetic text on three subjects."""

from random import Random

SUBJECTS = [
    "flour oven dough yeast crust butter sugar loaf scone whisk icing pastry raisin batter muffin baker",
    "mast keel rudder anchor hull harbour sail tide buoy deck jib marina yacht helm dinghy regatta",
    "comet orbit galaxy nebula planet quasar eclipse meteor crater lunar solar zenith dwarf pulsar moon star",
]
ENGLISH = "the of and in with it but this was for"
GERMAN = "der die das und mit von ist war nicht ein"


def prose(size=90, length=20, grammar=ENGLISH, subjects=SUBJECTS, seed=0):
    """Row i is on subject i % 3, with a function word before each content word."""
    random = Random(seed)
    return [
        " ".join(
            f"{random.choice(grammar.split())} {word}"
            for word in random.choices(subjects[row % len(subjects)].split(), k=length)
        )
        for row in range(size)
    ]


def spelled(corpus):
    """Each row as {word: count}."""
    return [{corpus.vocabulary[word]: count for word, count in bag} for bag in corpus.bags()]


def words_in(subjects):
    return set(" ".join(subjects).split())
