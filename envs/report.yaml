channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - pandas=3.0.6
  - scipy=1.17.1
  - xlsxwriter=3.2.9
  - pip=26.2.1
  - pip:
      - daqp==0.12.1
