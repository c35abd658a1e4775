- id: k8s-pillar-ls
  name: k8s-pillar-ls
  description: Check the whole reclass model, since a change in one file can break others.
  language: golang
  entry: k8s-pillar-ls check
  pass_filenames: false
  # A deleted class or a moved submodule matches no file pattern, and can break nodes too.
  always_run: true
