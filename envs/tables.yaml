channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pandas=3.0.6
  - xlsxwriter=3.2.9
