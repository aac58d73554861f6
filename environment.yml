# conda env create -f environment.yml && conda activate text-in-text-out && lessons start
name: text-in-text-out
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # Binder reads only this form, not >=. Any version from 3.11 works.
  - autograd>=1.7,<2
  - beautifulsoup4>=4.12,<5
  - huggingface_hub>=1.20,<3
  - ipywidgets>=7.7.1,<9
  - jinja2>=3.1.6,<4
  - jupyterlab>=4.3,<5
  - lazy_loader>=0.4,<1
  - matplotlib-base>=3.9,<4
  - mistune>=3,<4
  - numpy>=2.0,<3
  - protobuf>=4.25,<8
  - psutil>=5.9,<8
  - pygments>=2.18,<3
  - regex>=2024.11
  - safetensors>=0.5,<1
  - tiktoken>=0.9,<1
  - tqdm>=4.66,<5
  - typer>=0.16,<1
  # Grading
  - cloudpickle>=3,<4
  - nbformat>=5.10,<6
  - openpyxl>=3.1,<4
  - latex2mathml>=3.77,<4
  # The tests
  - babel>=2.16,<3
  - email-validator>=2,<3
  - filelock>=3.13
  - hypothesis>=6.120,<7
  - jsonschema>=4.18,<5
  - markdown-it-py>=3,<5
  - ml_dtypes>=0.5,<1
  - nbval>=0.11,<0.12
  - pydantic>=2.7,<3
  - pytest>=8.3,<10
  - pytest-xdist>=3.6,<4
  - rfc3339-validator>=0.1.4
  - pip>=23
  - pip:
      - -e .
      - chardet>=5.2,<8,!=6.*
      - chardet>=7,<8
      - griffe>=2.5,<3
      - nono-py>=0.16,<0.17; sys_platform == 'linux' or sys_platform == 'darwin'
      - playwright>=1.50,<2
      - pyseccomp>=0.1.2,<0.2; sys_platform == 'linux'
      - sentencepiece>=0.2,<0.3
      - tokenizers>=0.22.2,<0.24
