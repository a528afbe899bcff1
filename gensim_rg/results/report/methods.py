"""The methods paragraph that users paste into a paper, and its references."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_COUPLING = (
    "After a test on held-out documents that the corpus has topics, each model was renormalized: we "
    "repeatedly merged or dissolved topics and refitted the rest to the corpus by expectation-maximization. "
    "Each number of topics was scored by how well its topics keep similar documents together and by the gap "
    "in the spectrum of topic co-occurrence, and we took the size best supported by all the models' scores. "
    "Rényi entropy curves (Koltcov and Ignatenko, 2020) were computed for comparison."
)
_RENYI = (
    "Each model was renormalized by merging, pair by pair, the topics of least local entropy, and we took "
    "the number of topics at which the Rényi entropy is lowest (Koltcov and Ignatenko, 2020)."
)
_PROCEDURES = {"coupling": _COUPLING, "renyi": _RENYI}
_BLOCK_MODEL = "A hierarchical stochastic block model (Gerlach et al., 2018) served as independent evidence."

_RENORMALIZATION_PAPER = (
    "Koltcov, S. and Ignatenko, V. (2020). Renormalization analysis of topic models. Entropy 22(5), 556. "
    "doi:10.3390/e22050556"
)
_BLOCK_MODEL_PAPER = (
    "Gerlach, M., Peixoto, T. P. and Altmann, E. G. (2018). A network approach to topic models. "
    "Science Advances 4(7), eaaq1360. doi:10.1126/sciadv.aaq1360"
)


def paragraph(suggestion: "Suggestion") -> str:
    """How the number was chosen, from what the suggestion recorded."""
    sentences = [_inputs(suggestion), _PROCEDURES[suggestion.criterion]]
    if suggestion.block_model_levels:
        sentences.append(_BLOCK_MODEL)
    low, high = suggestion.interval
    if suggestion.num_topics == 1:
        sentences.append("No topics were found.")
    else:
        spread = "" if low == high else f" (range {low} to {high})"
        sentences.append(f"This gave {suggestion.num_topics} topics{spread}.")
    return " ".join(sentences)


def references(suggestion: "Suggestion") -> list[str]:
    """The works that the paragraph cites."""
    return [_RENORMALIZATION_PAPER] + [_BLOCK_MODEL_PAPER] * bool(suggestion.block_model_levels)


def _inputs(suggestion: "Suggestion") -> str:
    record, estimates = suggestion.record, suggestion.estimates
    version = record.get("versions", {}).get("gensim-rg", "")
    text = f"We chose the number of topics with gensim_rg {version}".strip()
    if record.get("random_state") is not None:
        text += f" (seed {record['random_state']})"
    sizes = "; ".join(f"{name}, {each.curve.num_topics[0]} live topics" for name, each in estimates.items())
    text += f", from {'one model' if len(estimates) == 1 else f'{len(estimates)} models'} ({sizes})"
    if total := record.get("documents"):
        used = record.get("documents_used") or total
        text += f" and {'' if used == total else f'a random sample of {used:,} of the '}{total:,} documents"
    return text + "."
