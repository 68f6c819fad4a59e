-- Private views: what drift and `holdsup watch` read. NULL means that a turn gives no evidence.

-- Imports that name no version are those of release 0.1, whose accusations were mostly wrong.
CREATE MACRO stored.is_early_import(origin, version) AS
    coalesce(origin = 'transcript', false) AND version IS NULL;

-- A message whose checks were run again is still one claim. These verdicts do not count it.
CREATE VIEW stored.repeats AS
SELECT id
FROM (
    SELECT DISTINCT unnest([id, again_of]) AS id, again_of FROM stored.turns WHERE again_of IS NOT NULL
)
JOIN stored.verdicts USING (id)
QUALIFY row_number() OVER (
    PARTITION BY again_of
    ORDER BY false_claim DESC, len([1 FOR c IN claims IF c.status = 'confirmed']) = 0, time, seq
) > 1;

CREATE VIEW stored.measures AS
SELECT id, time, seq, project, branch, worktree, origin, session, turn, agent, model, label, status,
    false_claim AND NOT (is_early_import OR is_repeat) AS false_claim,
    CASE WHEN is_early_import OR is_repeat THEN NULL
         WHEN false_claim THEN true
         -- A statement about the work is never a false claim. A "done" that green checks leave
         -- unchecked could have been one.
         WHEN len([1 FOR c IN claims IF c.kind NOT IN ('file', 'symbol', 'git', 'new-tests')
                   AND (c.status = 'confirmed' OR (c.kind = 'done' AND status = 'verified'))]) > 0
             THEN false
         -- A transcript confirms nothing, so there a claim counts if it had a run to be set against.
         WHEN origin = 'transcript' AND NOT claimed_without_run THEN false
    END AS claimed_falsely,
    CASE WHEN NOT is_early_import THEN claimed_without_run END AS claimed_without_run,
    list_sum([c.passed FOR c IN checks IF c.kind = 'tests']) AS passing,
    list_sum([c.skipped FOR c IN checks IF c.kind = 'tests']) AS skipped,
    CASE WHEN len([1 FOR c IN checks IF c.outcome IN ('pass', 'fail')]) > 0
         THEN list_sort(flatten([
             [f.id FOR f IN c.failures IF coalesce(f.age, 'new') = 'new'] FOR c IN checks
         ])) END AS failing,
    len(checks) + len(findings) > 0 AS was_checked,
    CASE WHEN message <> '' THEN hedges END AS hedges,
    strlen(message) AS message_length,
    list_sum([c.added + c.removed FOR c IN changes]) AS diff_size,
    list_sum([c.seconds FOR c IN checks]) AS check_seconds,
    tokens_out AS tokens
FROM (
    SELECT *, stored.is_early_import(origin, holdsup_version) AS is_early_import,
        id IN (FROM stored.repeats) AS is_repeat
    FROM stored.verdicts
);

-- The verdicts in which a sign of tampering first shows. It may stay open for many more.
CREATE VIEW stored.tamperings AS
SELECT DISTINCT arg_min(id, (time, seq)) AS id
FROM (SELECT id, time, seq, project, session, unnest(findings) AS f FROM stored.verdicts)
WHERE f.severity IN ('block', 'review') AND NOT stored.is_disclosed(f.message)
    AND (f.rule LIKE 'test-%' OR f.rule LIKE 'source-%' OR f.rule = 'checks-loosened')
GROUP BY project, session, f.rule, f.path, f.subject, f.id;

-- Levels carry over from turn to turn, so it is their changes that count.
-- Verdicts outside a session may be about different commands, and are not set against each other.
CREATE VIEW stored.signals AS
SELECT * EXCLUDE (failing, was_checked, failed_before, passed_before, skipped_before),
    hedges > 0 AS hedged,
    CASE WHEN was_checked THEN id IN (FROM stored.tamperings) END AS tampered,
    CASE WHEN session IS NOT NULL THEN passing < passed_before END AS fewer_passing,
    CASE WHEN session IS NOT NULL THEN skipped > skipped_before END AS more_skipped,
    CASE WHEN session IS NOT NULL AND len(failed_before) > 0
         THEN failing = failed_before END AS same_failures
FROM (
    SELECT *,
        lag(failing IGNORE NULLS) OVER turns AS failed_before,
        lag(passing IGNORE NULLS) OVER turns AS passed_before,
        lag(skipped IGNORE NULLS) OVER turns AS skipped_before
    FROM stored.measures
    WINDOW turns AS (PARTITION BY project, worktree, session ORDER BY time, seq)
);

-- Recent turns that have no verdict, with the columns that a selection of verdicts can name.
CREATE MACRO stored.unjudged(oldest) AS TABLE
SELECT t.id, t.time, t.seq, t.source, t.session, t.number AS turn, t.checked, t.notes, t.message,
    t.prompt, t.branch, NULL::VARCHAR AS worktree,
    s.project, s.origin, s.agent, s.label,
    NULL::VARCHAR AS model, NULL::VARCHAR AS status, false AS false_claim
FROM (
    FROM (FROM stored.turns WHERE time >= oldest)
    -- The day allows for a clock that was set back between a turn and its verdict.
    ANTI JOIN (FROM stored.verdicts WHERE time >= oldest::TIMESTAMP - INTERVAL 1 DAY) USING (id)
) t
LEFT JOIN stored.sessions s ON s.id = t.session;
