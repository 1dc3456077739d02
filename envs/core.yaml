channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - numpy=2.4.6
  - pip=26.2.1
  - pip:
      - daqp==0.12.1
