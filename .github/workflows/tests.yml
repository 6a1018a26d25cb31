name: Tests and real images

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        part:
          - lint
          - tests
          - slow
          - release
          - vm root delegated not_delegated
          - vm docker rootless_docker
          - vm podman apparmor without_systemd
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The API check builds the last release from its commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: '17'
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo --preserve-env=JAVA_HOME env "PATH=$PATH" .ci/run ${{ matrix.part }}

  images:
    needs: tests
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      # VerneMQ's image is under a EULA. The repository's owner accepts it by setting this variable to yes.
      EULA: ${{ vars.ACCEPT_VERNEMQ_EULA == 'yes' && '--accept-eula' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: '17'
          cache: maven
      - name: Say what this machine can do
        run: |
          mkdir results
          ./brokercast doctor --json | tee results/doctor.json
      - name: Check each image at each cap
        run: |
          failed=0
          for broker in mosquitto emqx vernemq hivemq; do
            for cap in 1 5 10; do
              code=0
              ./brokercast check --broker "docker:$broker" --cpu "$cap" ${EULA:+"$EULA"} --out "results/check-$broker-$cap" \
                | tee "results/check-$broker-$cap.txt" || code=$?
              # A broker's fault (1) and an undecided check (3) are results. Anything else is a failure of the run.
              case $code in 0 | 1 | 3) ;; *) failed=1 ;; esac
            done
          done
          exit "$failed"
        shell: bash
      - name: Run a short campaign on all four
        if: ${{ !cancelled() }}
        run: ./brokercast run src/examples/images.yaml ${EULA:+"$EULA"} --out results/campaign
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: real-images
          path: results
