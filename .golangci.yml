version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        core-is-below-the-app:
          files: ["${base-path}/db/**", "${base-path}/worker/**", "${base-path}/sessions/**", "${base-path}/connectors/**"]
          deny:
            - { pkg: github.com/agentco/agentco/app, desc: "db, worker, sessions and connectors never import app" }
        model-has-no-sql:
          files: ["${base-path}/db/model/**", "!$test"]
          list-mode: lax
          allow: [github.com/agentco/agentco/db/model]
          deny:
            - { pkg: github.com/agentco/agentco/db, desc: model is below all of db }
            - { pkg: database/sql, desc: model has no SQL and no driver }
            - { pkg: github.com/jmoiron/sqlx, desc: model has no SQL and no driver }
            - { pkg: modernc.org/sqlite, desc: model has no SQL and no driver }
        sqlite-is-below-the-core:
          files: ["${base-path}/db/sqlite/**", "!$test"]
          list-mode: lax
          allow: [github.com/agentco/agentco/db/model]
          deny:
            - { pkg: github.com/agentco/agentco/db, desc: the core and the leaves use sqlite }
        core-does-not-know-its-leaves:
          files: ["${base-path}/db/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/agentco/agentco/db/model, github.com/agentco/agentco/db/sqlite]
          deny:
            - { pkg: github.com/agentco/agentco/db/, desc: leaves use the core }
        sessions-are-pure:
          files: ["${base-path}/sessions/**"]
          list-mode: lax
          allow: [github.com/agentco/agentco/db/model]
          deny:
            - { pkg: github.com/agentco/agentco/db, desc: "of db, sessions imports only model" }
            - { pkg: github.com/agentco/agentco/worker, desc: sessions are pure functions }
        workers-outlive-the-database:
          files: ["${base-path}/worker/**", "${base-path}/connectors/**"]
          deny:
            - { pkg: github.com/agentco/agentco/db, desc: a worker must go on while the database is away }
        connectors-are-below-the-worker:
          files: ["${base-path}/connectors/**", "!$test"]
          deny:
            - { pkg: github.com/agentco/agentco/worker, desc: the worker imports connectors }
        engine-is-below-the-faces:
          files: ["${base-path}/app/engine/**", "${base-path}/app/workspace/**"]
          deny:
            - { pkg: github.com/agentco/agentco/app/api, desc: faces call the engine }
            - { pkg: github.com/agentco/agentco/app/cli, desc: faces call the engine }
            - { pkg: github.com/agentco/agentco/app/mcp, desc: faces call the engine }
            - { pkg: github.com/agentco/agentco/app/a2a, desc: faces call the engine }
            - { pkg: github.com/agentco/agentco/app/desktop, desc: faces call the engine }
            - { pkg: github.com/agentco/agentco/app/server, desc: the server wires the engine }
        git-is-below-the-engine:
          files: ["${base-path}/app/workspace/**", "${base-path}/app/forge/**"]
          deny:
            - { pkg: github.com/agentco/agentco/app/engine, desc: the engine calls workspace and forge }
            - { pkg: github.com/agentco/agentco/db, desc: they know git and GitHub and no record }
        faces-leave-workers-to-the-engine:
          files: ["${base-path}/app/api/**", "${base-path}/app/a2a/**", "${base-path}/app/desktop/**", "!$test"]
          deny:
            - { pkg: github.com/agentco/agentco/worker$, desc: only the engine starts and stops workers }
        sql-stays-in-db:
          files: ["!${base-path}/db/**", "!${base-path}/tests/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only db holds SQL }
            - { pkg: github.com/jmoiron/sqlx, desc: only db holds SQL }
            - { pkg: modernc.org/sqlite, desc: only db holds SQL }
        wails-stays-in-desktop:
          files: ["!${base-path}/app/desktop/**"]
          deny:
            - { pkg: github.com/wailsapp, desc: only app/desktop imports Wails }
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - { pattern: '^(db|sqlite)\.Tx$', msg: only db and its leaves open transactions }
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [require-error, float-compare]
    usetesting:
      # A socket's path or a folder shared between tests cannot come from t.TempDir.
      os-mkdir-temp: false
  exclusions:
    presets: [comments, std-error-handling]
    rules:
      - { path: ^(db|build/schema)/, linters: [forbidigo] }

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
