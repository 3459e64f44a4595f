-- +goose Up

CREATE TABLE teams (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  manager_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX teams_company ON teams (company_id);
CREATE INDEX teams_manager ON teams (manager_agent_id);

CREATE TABLE team_members (
  team_id TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  PRIMARY KEY (team_id, agent_id)
) STRICT;
CREATE INDEX team_members_agent ON team_members (agent_id);

-- What a package said of a record that the record has no field for, such as its licence.
CREATE TABLE origins (
  record_id TEXT PRIMARY KEY,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  origin TEXT NOT NULL CHECK (json_valid(origin))
) STRICT;
CREATE INDEX origins_company ON origins (company_id);

-- The licences and notices that came with packages.
CREATE TABLE package_files (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  path TEXT NOT NULL COLLATE NOCASE,
  content BLOB NOT NULL,
  PRIMARY KEY (company_id, path)
) STRICT;
