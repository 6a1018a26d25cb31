name: The quick start on macOS

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  quick-start:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: '17'
          cache: maven
      - run: ./brokercast doctor
      - run: ./brokercast run --out results
      - name: No case may claim a CPU time of 0
        run: jq -e '[.cases[].result.cpuPercent] | all(. != 0)' "$(find results -path '*/recording/manifest.json')"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: macos-quick-start
          path: results
