channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pillow=12.3.0
  - pooch=1.9.0
  - tqdm=4.70.1
  - pip=26.2.1
  - pip:
      - ncompress==1.0.2
