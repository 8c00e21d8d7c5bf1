-- The role that the servers connect as. Run by psql before each start; safe to repeat.
\set ON_ERROR_STOP on
\set password `printenv APP_PASSWORD`
SELECT 'CREATE ROLE casino_app' WHERE to_regrole('casino_app') IS NULL \gexec
ALTER ROLE casino_app LOGIN PASSWORD :'password';
