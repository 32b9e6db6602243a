"""What several reviewers' decisions on one entry come to. This is the only rule for conflicts.

An entry is in conflict when it has both a live acceptance and a live rejection, or live edits that send it different
ways. It then counts as undecided, and stays where it is, until somebody decides it again.
"""

import polars as pl

from lexcurate.decisions.records import LINE_ACTIONS, PLACEMENTS, VERDICTS


def opinions(records: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each entry that the live records decide or dispute.

    The columns are `list`, `key`, `identity`; the latest `time`; `origin`; `conflict`; and `decision`, which is
    "accept", "reject" or null. `rejected` says whether anybody is against the entry, as is true in every conflict.
    """
    action = pl.col("action")
    verdicts = records.filter(action.is_in(VERDICTS)).with_columns(disputed=False)
    disputed = records.join(disputed_placements(records), ["list", "identity"], "semi")
    disputed = disputed.filter(~action.is_in(LINE_ACTIONS)).with_columns(disputed=True)
    # An answer to the audit stays one when somebody else has decided the same entry.
    origin = pl.when((pl.col("origin") == "audit").any()).then(pl.lit("audit")).otherwise(pl.col("origin").max())
    entries = pl.concat([verdicts, disputed]).group_by("list", "key", "identity")
    table = entries.agg(
        pl.col("time").max(),
        origin=origin,
        accepted=((action == "accept") | pl.col("disputed")).any(),
        rejected=((action == "reject") | pl.col("disputed")).any(),
    )

    accepted = pl.col("accepted")
    rejected = pl.col("rejected")
    decision = pl.when(accepted & ~rejected).then(pl.lit("accept")).when(rejected & ~accepted).then(pl.lit("reject"))
    return table.with_columns(decision=decision, conflict=accepted & rejected).drop("accepted")


def disputed_placements(records: pl.DataFrame) -> pl.DataFrame:
    """Return the `list` and `identity` of the entries that reviewers have respelled, moved or merged differently."""
    placements = records.filter(pl.col("action").is_in(PLACEMENTS)).unique(["list", "identity", "action", "value"])
    return placements.select("list", "identity").filter(pl.struct("list", "identity").is_duplicated()).unique()
