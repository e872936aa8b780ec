name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Elasticsearch ${{ matrix.elasticsearch }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        elasticsearch: ["9.1.5", "8.19.5"]

    services:
      elasticsearch:
        image: docker.elastic.co/elasticsearch/elasticsearch:${{ matrix.elasticsearch }}
        env:
          discovery.type: single-node
          xpack.security.enabled: "false"
          cluster.routing.allocation.disk.threshold_enabled: "false"
          ES_JAVA_OPTS: -Xms1g -Xmx1g
        ports: ["9200:9200"]
        options: >-
          --health-cmd "curl --fail --silent http://127.0.0.1:9200/_cluster/health"
          --health-interval 5s --health-retries 40
      postgresql:
        image: postgres:15-bookworm
        env:
          POSTGRES_USER: deskhand
          POSTGRES_PASSWORD: only-for-this-job
        ports: ["5432:5432"]
        options: >-
          --health-cmd "pg_isready --host=127.0.0.1 --username=deskhand"
          --health-interval 5s --health-retries 20

    env:
      DESKHAND_TEST_ELASTICSEARCH_URL: http://127.0.0.1:9200
      DESKHAND_TEST_DATABASE_URL: postgresql://deskhand:only-for-this-job@127.0.0.1:5432/postgres
      DESKHAND_TEST_REQUIRE_SERVERS: "1"

    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Keep the models between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('retrieval/languages.py') }}
      - run: make install
      - run: make test
      - run: make test PYTEST_ARGS="-m long"
