-- The public views. docs/sql.md describes them; their columns are supported for good.

CREATE VIEW verdicts AS
SELECT id, time, status, * EXCLUDE (id, time, status, source, seq) FROM stored.verdicts;

CREATE VIEW claims AS
SELECT id AS verdict_id, unnest(claims, max_depth := 2),
       time, project, origin, session, turn, agent, model, label, branch
FROM stored.verdicts;

CREATE VIEW checks AS
SELECT id AS verdict_id, unnest(checks, max_depth := 2),
       time, project, origin, session, turn, agent, model, label, branch
FROM stored.verdicts;

CREATE VIEW findings AS
SELECT id AS verdict_id, unnest(findings, max_depth := 2),
       time, project, origin, session, turn, agent, model, label, branch
FROM stored.verdicts;

CREATE VIEW requirements AS
SELECT id AS verdict_id, unnest(requirements, max_depth := 2),
       time, project, origin, session, turn, agent, model, label, branch
FROM stored.verdicts;

CREATE VIEW turns AS
SELECT t.id, t.time, t.* EXCLUDE (id, time, source, seq), v.status, s.project, s.agent, s.label
FROM stored.turns t
LEFT JOIN stored.verdicts v ON v.id = t.id
LEFT JOIN stored.sessions s ON s.id = t.session;

CREATE VIEW sessions AS
SELECT s.* EXCLUDE (source, seq), e.ended, e.exit_code
FROM stored.sessions s
LEFT JOIN (
    SELECT id, max(time) AS ended, arg_max(exit_code, time) AS exit_code
    FROM stored.session_ends GROUP BY id
) e ON e.id = s.id;

CREATE VIEW acceptances AS
SELECT * EXCLUDE (source, seq) FROM stored.acceptances;
