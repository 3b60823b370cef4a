# yaml-language-server: $schema=.animbus/config.schema.json
# Settings for the scenes in this folder and below.
exclude: []    # Patterns to pass over, such as drafts.
ignore: []     # Rules to silence. `animbus explain` lists them.
enable: []     # Rules to turn on.
strict: false  # Whether warnings fail too.
