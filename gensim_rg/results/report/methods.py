"""The methods text that users paste into a paper, and its references."""

from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ...engine.coupling.modes import CLEAR_GAP
from ...engine.coupling.neighbours import NUM_NEIGHBOURS
from ...engine.coupling.replication import STABLE
from ...engine.coupling.significance import SIGNIFICANT
from ...engine.coupling.tuning import FOR_EMBEDDINGS, TUNED
from ...engine.prevalence.intervals import LEVEL
from ...inputs.sampling import PASSAGE_TOKENS
from ..prevalence.scores import is_recounted
from .answer import method_of
from .corpus import counted, left_out

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_SOFTWARE = (
    "The gensim-rg contributors. gensim-rg: Choose the number of topics from one oversized topic model, "
    "by renormalization{version} [Computer software]."
)
_RENORMALIZATION_PAPER = (
    "Koltcov, S. and Ignatenko, V. (2020). Renormalization analysis of topic models. Entropy 22(5), 556. "
    "doi:10.3390/e22050556"
)
_BLOCK_MODEL_PAPER = (
    "Gerlach, M., Peixoto, T. P. and Altmann, E. G. (2018). A network approach to topic models. "
    "Science Advances 4(7), eaaq1360. doi:10.1126/sciadv.aaq1360"
)
_TEST_FOR_TOPICS = (
    "A small model fitted to each half of the documents was tried on the other half, as it was and with its "
    "words shuffled; a corpus counts as having topics if the difference reaches {} standard deviations, "
    "or if eigenvalues of its counts stand apart from the noise. Small families of edited copies count once "
    "in this test, if enough documents are left."
)
_TEST_OF_VECTORS = (
    "The documents' embeddings were compared with the same ones shuffled in each dimension, with and "
    "without a random rotation; a corpus counts as having topics if its neighbours are nearer by {} standard "
    "errors in both, or in the first if its spectrum has a clear gap."
)
_TERMS = (
    "its cohesion (modularity among neighbours), the agreement between halves (adjusted mutual information), "
    "the agreement between runs (adjusted Rand index), the balance of its topics' sizes and a penalty on "
    "their number"
)
_TERMS_OF_VECTORS = (
    "its cohesion (the map equation on the links) and the agreement between halves (adjusted mutual "
    "information)"
)
_MOST_LISTED = 30


def paragraphs(suggestion: "Suggestion", num_topics: int, has_shares: bool = False) -> list[str]:
    """The data, the procedure and the outcome, from what was recorded. `num_topics` is the size shown."""
    procedure = {"coupling": _coupling, "earlier": _earlier, "renyi": _renyi}[method_of(suggestion)]
    first, *others = procedure(suggestion)
    parts = [
        [*_documents(suggestion.record), *_cleaning(suggestion.record)],
        [_software_and_models(suggestion), *first],
        *others,
        _outcome(suggestion, num_topics),
        _prevalence(suggestion, num_topics) * has_shares,
    ]
    return [" ".join(sentences) for sentences in parts if sentences]


def references(suggestion: "Suggestion") -> list[str]:
    """This software, whose own method the default criterion is, and the papers that the text cites."""
    version = suggestion.record.get("versions", {}).get("gensim-rg")
    software = _SOFTWARE.format(version=f" (version {version})" if version else "")
    return [software, _RENORMALIZATION_PAPER] + [_BLOCK_MODEL_PAPER] * bool(suggestion.block_model_levels)


def encoder_name(embeddings: dict[str, Any]) -> str | None:
    """Without the folders above it, which are the user's own business."""
    name: str | None = embeddings["encoder"]
    return PurePath(name).name if name and PurePath(name).is_absolute() else name


def _documents(record: dict[str, Any]) -> list[str]:
    if not (total := record.get("documents")):
        return []
    sentences = [f"The corpus held {counted(total, 'document')}."]
    if "rows" in record:
        columns = " and ".join(f"“{column}”" for column in record.get("columns", ()))
        sentences = [f"We read {counted(record['rows'], 'row')}{columns and ' of ' + columns}."]
        if aside := left_out(record):
            sentences.append(f"Setting aside {aside} left {counted(total, 'document')}.")
    if (used := record.get("documents_used") or total) < total:
        sentences.append(f"The main topics were chosen on a random sample of {used:,} of them.")
    if passages := record.get("passages"):
        sentences.append(
            f"Being few and long, they were split into passages of about {PASSAGE_TOKENS} counted words, "
            f"and {passages:,} passages stood in for them."
        )
    return sentences


def _cleaning(record: dict[str, Any]) -> list[str]:
    sentences = []
    if cleaning := record.get("cleaning"):
        if cleaning["is_raw"]:
            sentences.append(
                "The text was split into lower-case words, without markup, links, handles, numbers or "
                "single letters."
            )
        if cleaning["lemmas"]:
            sentences.append(f"Words were reduced to their lemmas ({', '.join(cleaning['lemmas'])}).")
        if cleaning["phrases"]:
            sentences.append("Words that often stand together were joined into phrases.")
        if removed := _removals(cleaning, record.get("words", 0)):
            sentences.append(f"We removed {'; '.join(removed)}.")
        if cleaning["keep_words"]:
            sentences.append(f"These words were always kept: {', '.join(cleaning['keep_words'])}.")
    if "words" in record:
        sentences.append(f"The vocabulary had {record['words']:,} words, in {record['tokens']:,} tokens.")
    return sentences


def _removals(cleaning: dict[str, Any], num_words: int) -> list[str]:
    lists, removed = cleaning["stop_words"], []
    if "auto" in lists:
        languages = ", ".join(cleaning["languages"])
        removed.append(
            f"function words (languages detected: {languages})"
            if languages
            else "any words that behaved as function words"
        )
    if codes := [name for name in lists if name not in ("auto", "none", "given")]:
        removed.append(f"the software's stop words for {', '.join(codes)}")
    if "given" in lists:
        removed.append("the words on our own stop list")
    if dropped := cleaning["drop_words"]:
        listed = f" ({', '.join(dropped)})" if len(dropped) <= _MOST_LISTED else ""
        removed.append(f"{counted(len(dropped), 'word')} that we listed{listed}")
    if (cleaning["min_df"] or 1) > 1:
        removed.append(f"words in fewer than {cleaning['min_df']:,} documents")
    if (cleaning["max_df"] or 1) < 1:
        removed.append(f"words in more than {100 * cleaning['max_df']:g}% of the documents")
    if cleaning["max_words"] and num_words >= cleaning["max_words"]:
        removed.append(f"all but the {cleaning['max_words']:,} most widespread words")
    return removed


def _software_and_models(suggestion: "Suggestion") -> str:
    record, estimates = suggestion.record, suggestion.estimates
    versions = dict(record.get("versions", {}))
    text = f"We chose the number of topics with gensim-rg {versions.pop('gensim-rg', '')}".strip()
    details = [f"seed {record['random_state']}"] if record.get("random_state") is not None else []
    details += [", ".join(f"{name} {version}" for name, version in versions.items())] * bool(versions)
    if details:
        text += f" ({'; '.join(details)})"
    sizes = "; ".join(
        f"“{name}”, {each.curve.num_topics[0]} topics in use" for name, each in estimates.items()
    )
    return f"{text}, starting from {counted(len(estimates), 'topic model')} ({sizes})."


def _coupling(suggestion: "Suggestion") -> list[list[str]]:
    has_vectors = "embeddings" in suggestion.record
    test, evidence = (
        (_TEST_OF_VECTORS if has_vectors else _TEST_FOR_TOPICS).format(f"{SIGNIFICANT:g}"),
        suggestion.evidence,
    )
    if evidence is None:
        return [[test, "It must also hold enough distinct documents that share words."]]
    num_runs, tuning = suggestion.record.get("runs", "several"), FOR_EMBEDDINGS if has_vectors else TUNED
    flow = [
        test,
        f"Each document was linked to its nearest neighbours (up to {NUM_NEIGHBOURS}) by "
        f"{_similarity(suggestion)}, and the leading eigenvectors (slow modes) of these links and of "
        f"{'those by shared words' if has_vectors else 'all pairwise similarities'} gave each document a "
        "position.",
        f"From the models' topics, {num_runs} runs went down a ladder of "
        f"sizes from {evidence.sizes[-1]} topics to 2. At each size they founded new topics where documents "
        "fitted badly (so there can be more topics than the models had), merged the closest topics, let "
        "the documents settle, and were pooled.",
        "The same flow was run, without the models, on disjoint random halves of the documents.",
    ]
    lower = f" ({tuning.unstable_level:.0%} where most topics there do not replicate)"
    choice = [
        f"Each size was scored by {_TERMS_OF_VECTORS if has_vectors else _TERMS}, with weights fitted on "
        "labelled public corpora. The scores, interpolated, smoothed over nearby sizes and raised at any "
        "clear spectral gap, give the support for each number of topics, and we took its highest peak.",
        f"The plausible range spans the sizes with at least {tuning.stable_level:.0%} of the peak's support"
        f"{lower * (tuning.unstable_level < tuning.stable_level)}, and each model's own answer. It is "
        "calibrated to hold the number of categories that people gave such corpora about four times in five, "
        "and is not a confidence interval. It can reach higher to allow for subjects too small to find.",
        "A topic's stability is the least Jaccard overlap in documents among it and its best match in "
        f"each half; above {STABLE:g}, it replicates. The topics' words were fitted by "
        "expectation-maximization, given each document's main topic.",
    ]
    choice += ["Documents were labelled by a linear discriminant on their embeddings."] * has_vectors
    tail = suggestion.record.get("tail")
    peak = tail["flow_topics"] if tail else suggestion.num_topics
    if rank := suggestion.record.get("rank"):
        choice.append(
            f"In a correspondence analysis of the counts, {rank} eigenvalues stood apart from the noise. "
            "That gap decided the number, and at that size the topics were instead fitted by free "
            "expectation-maximization from those eigenvectors, in both halves together and afresh in each. "
            "The range allows for a quarter more topics if the weakest lay near the noise."
        )
    elif not has_vectors and evidence.gaps[peak - 1] >= CLEAR_GAP:
        choice.append(
            "There was a clear gap, so free expectation-maximization first chose those main topics "
            "again, unless that left a topic without documents."
        )
    if tail:
        choice.append(
            f"The peak lay at {peak} topics. The documents that these explained worst, or all of them where "
            "the subjects proved unrelated, were then clustered by a mixture of word distributions, which "
            f"gave {tail['grown']} of the final topics. Their stability comes from clustering two halves of "
            "their documents afresh. The support was shifted by the number gained."
        )
    return [flow, choice]


def _similarity(suggestion: "Suggestion") -> str:
    if embeddings := suggestion.record.get("embeddings"):
        name = encoder_name(embeddings)
        source = f"from {name}" if name else "that we supplied"
        return f"the similarity of {embeddings['dimensions']}-dimensional embeddings {source}"
    are_ids = all(word.isdigit() for word in suggestion.tree.vocabulary)
    return "tf-idf of its words" + ("" if are_ids else " and of the letter groups in them")


def _earlier(suggestion: "Suggestion") -> list[list[str]]:
    """The method of version 1 files, whose constants can no longer change."""
    if suggestion.num_topics == 1:
        return [[_TEST_FOR_TOPICS.format(5)]]
    flow = [
        _TEST_FOR_TOPICS.format(5),
        "Each model was then coarsened by about a sixth at a time: filler topics were dissolved, others "
        "merged, and the rest refitted by expectation-maximization. Where the support lay near a model's "
        "size, its topics were split in two and the flow was run again.",
    ]
    choice = [
        "The support for each size was the 25th power of its cohesion (how well topics keep documents "
        "that are alike by tf-idf together) times the 6th power of the gap in the spectrum of topic "
        "co-occurrence, averaged over the models.",
        "We took the size with the least expected square root of the absolute log ratio to a size drawn "
        "from that support, which need not be its peak. The plausible range is the central 92 to 95% of "
        "the support, widened to hold each model's own answer.",
    ]
    return [flow, choice]


def _renyi(suggestion: "Suggestion") -> list[list[str]]:
    sentences = [
        "Topics were merged pair by pair, each time the two of least local entropy, and we took the number "
        "at which the Rényi entropy is lowest (Koltcov and Ignatenko, 2020)."
    ]
    if len(suggestion.estimates) > 1:
        sentences.append(
            "The answer and range are the median and extremes of the models' minima, or of those within a "
            "factor of two of each other if they are the majority."
        )
    return [sentences]


def _outcome(suggestion: "Suggestion", num_topics: int) -> list[str]:
    size, (low, high), finest = suggestion.num_topics, suggestion.interval, suggestion.finest
    spread = "" if low == high else f" (range {low} to {high})"
    if size == 1:
        sentences = ["No topics were found."]
    elif suggestion.is_clear:
        sentences = [f"This gave {size} topics{spread}."]
    else:
        sentences = [f"This gave no clear number; the best guess was {size} topics{spread}."]
    if size > 1 and finest is not None:
        sentences.append(
            f"The largest size at which most topics replicated was {finest}."
            if finest > 1
            else "At no size did most topics replicate."
        )
    if num_topics != size:
        sentences.append(f"We chose to report {counted(num_topics, 'topic')}.")
    if suggestion.criterion != "renyi":
        sentences.append(
            "Rényi entropy curves (Koltcov and Ignatenko, 2020) were computed for comparison only."
        )
    if levels := suggestion.block_model_levels:
        sentences.append(
            "A hierarchical stochastic block model (Gerlach et al., 2018), which did not affect the answer, "
            f"had levels of {', '.join(str(topics) for topics, _ in levels)} topics."
        )
    return sentences


def _prevalence(suggestion: "Suggestion", num_topics: int) -> list[str]:
    if "embeddings" in suggestion.record:
        estimate = "A topic's share of a group is the mean of its probability over the group's documents."
    else:
        recounting = (
            "For shares by group, the topics' words were recounted by Gibbs sampling with a background "
            "topic, on the documents in which the topics were found. "
        )
        estimate = recounting * is_recounted(suggestion, num_topics) + (
            "Each word was given a score for each topic, such that a topic's words average 1 for it and 0 "
            "for the others. A topic's share of a group is the mean, over its documents, of their words' "
            "mean score."
        )
    return [
        estimate,
        f"The {LEVEL:.0%} intervals are Wilson's, with the measured variance. They count copies within a "
        "group as one observation, take the topics as given, and are not adjusted for multiple comparisons.",
    ]
