# For conda users, and for Windows. In this folder:
#   conda env create -f environment.yml
#   conda activate contextual-som
#   ctm lab
name: contextual-som
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - chardet>=7.8
  - ipywidgets>=8.1
  - jieba>=0.42
  - jupyterlab>=4.2
  - numpy>=2.0
  - openpyxl>=3.1
  - orjson>=3.10
  - pandas>=2.2
  - platformdirs>=4
  - plotly>=6.3
  - pooch>=1.8
  - regex>=2024.4
  - scikit-learn>=1.6
  - scipy>=1.14
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - dragonmapper>=0.3
      - firecrawl-anydoc>=0.2.5
      - icu4py>=1.2
      - kaleido>=1.0
      - opencc>=1.1.9
      - pypdfium2>=5
      - pysubs2>=1.8
      - rjieba>=0.2
      - turbohtml>=1.16
      - --editable .  # This also brings pylangacq and pypi-simple.
