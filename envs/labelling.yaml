channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - jinja2=3.1.6
  - numpy=2.4.6
  - pandas=3.0.6
  - pillow=12.3.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - tqdm=4.70.1
  - xlsxwriter=3.2.9
