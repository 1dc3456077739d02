channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - charset-normalizer=3.5.2
  - numpy=2.4.6
  - pandas=3.0.6
  - python-calamine=0.6.1
