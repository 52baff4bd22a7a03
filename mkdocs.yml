site_name: KillQuest
site_description: A fast multi-agent reinforcement-learning environment
use_directory_urls: false  # so that site/index.html opens from the disk
hooks: [docs/mkdocs_hooks.py]
exclude_docs: |
  *.py
  __pycache__/

# The site loads nothing from elsewhere. Material would fetch its fonts, and call GitHub's API if repo_url were set.
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, train]
          options:
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_bases: false
            merge_init_into_class: true
            members_order: source
            filters: ["!^_"]

nav:
  - Start:
      - Overview: index.md
      - tutorial.md
      - glossary.md
  - The environment:
      - environments.md
      - observations.md
      - Libraries: libraries.md
      - Scenarios: scenarios.md
      - missions.md
      - KILLQUEST rosters: rosters.md
  - Training and evaluation:
      - Benchmark suite: suite.md
      - training.md
      - policies.md
      - bots.md
      - league.md
      - replays.md
      - drafting.md
      - campaign.md
  - Other programs:
      - protocol.md
      - server.md
  - Rules:
      - rules/killquest.md
      - rules/killquest-tables.md
      - rules/killsplosion.md
      - rules/vgq.md
      - rules/sskiller.md
      - rules/quest.md
  - Reference:
      - api.md
      - observation-fields.md
      - commands.md
      - speed.md
      - changelog.md
  - Extending:
      - architecture.md
      - adding-a-ruleset.md
