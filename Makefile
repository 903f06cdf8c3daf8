GOLANGCI_LINT_VERSION := v2.14.0
KUBERNETES_VERSION := 1.34.3
HELM3_VERSION := 3.19.0
HELM4_VERSION := 4.2.0
ACTIONLINT_VERSION := 1.7.12

# The e2e module links Argo CD, which needs a later Go than hookhealth does.
E2E_TOOLCHAIN := go1.27.3
IN_E2E := cd e2e && GOTOOLCHAIN=$(E2E_TOOLCHAIN)

VERSION ?= $(shell git describe --tags --always --abbrev=12 --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
IMAGE_PLATFORMS ?= linux/$(shell go env GOARCH)
DIST ?= dist

TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)-$(E2E_TOOLCHAIN)/golangci-lint
CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name) 2>/dev/null)))
CONDA_PACKAGES := kubernetes-server=$(KUBERNETES_VERSION) kubernetes-client=$(KUBERNETES_VERSION) redis-server kustomize

# The end-to-end suite finds its programs through these. Set them to use your own.
export KUBE_BIN ?= $(TOOLS)/kubernetes-$(KUBERNETES_VERSION)/bin
export ETCD_BIN ?= $(TOOLS)/etcd
export ARGOCD_BIN ?= $(TOOLS)/argocd
export HELM3_BIN ?= $(TOOLS)/helm-$(HELM3_VERSION)/bin/helm
export HELM4_BIN ?= $(TOOLS)/helm-$(HELM4_VERSION)/bin/helm
export ACTIONLINT_BIN ?= $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint

# On GitHub, a test that runs hookhealth with -o github would write to the real job's summary.
unexport GITHUB_STEP_SUMMARY

.PHONY: help test vet lint generate e2e e2e-long soak bench fixtures dist image programs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-10s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

test: ## Run the tests; needs only Go and Git
	go test ./...

vet: ## Run go vet on both modules
	go vet ./...
	$(IN_E2E) go vet ./...

lint: $(GOLANGCI_LINT) ## Run golangci-lint on both modules
	$(GOLANGCI_LINT) run ./...
	$(IN_E2E) $(GOLANGCI_LINT) run ./...

generate: ## Rewrite the generated files that are checked in
	go test . -run TestGeneratedFilesAreFresh -update
	go test ./internal/cluster/doctor ./internal/lint ./internal/cluster/install ./internal/report ./internal/cluster/detect -update
	go test ./health ./internal/cli -run Reference -update
	go run . merge --project-file examples/.hookhealth.yaml --prune --write

e2e: programs ## Test against Argo CD's own code and a real Kubernetes
	$(IN_E2E) go test -count=1 -parallel 12 -timeout 45m -skip '^TestLong' $(E2E_FLAGS) ./...

e2e-long: programs ## Test races, random sequences and stock Argo CD, for which the gate has no time
	$(IN_E2E) go test -count=1 -parallel 6 -timeout 45m -run '^TestLong' $(E2E_FLAGS) ./...

soak: programs ## Run the controller through hundreds of hooks and faults; SEED=N varies them
	$(IN_E2E) go test -count=1 -timeout 30m -v -run TestLongFaults . -lifecycles 240 -seed $(or $(SEED),1)

bench: programs ## Measure hookhealth beside Argo CD's own code
	go test -run '^$$' -bench . -cpu 1,2 -p 1 ./internal/lint ./internal/cli
	$(IN_E2E) go test -run '^$$' -bench . -benchtime 2s -timeout 60m .

fixtures: programs ## Capture the Job fixtures again from a real Job controller
	$(IN_E2E) go test -count=1 -run TestWithoutArgoCD/fixtures . -update

dist: ## Build an archive for each of PLATFORMS, and their checksums
	go run ./hack/release -version $(VERSION) -out $(DIST) $(PLATFORMS)

image: ## Build the controller's OCI image, with no container engine
	go run ./hack/release -version $(VERSION) -out $(DIST) -image $(IMAGE_PLATFORMS)

programs: $(KUBE_BIN)/kube-apiserver $(ETCD_BIN) $(ARGOCD_BIN) $(HELM3_BIN) $(HELM4_BIN) $(ACTIONLINT_BIN)

# The linter cannot read code for a later Go than the one that built it.
$(GOLANGCI_LINT):
	GOTOOLCHAIN=$(E2E_TOOLCHAIN) GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(TOOLS)/kubernetes-$(KUBERNETES_VERSION)/bin/kube-apiserver:
	$(if $(CONDA),,$(error install micromamba, or set KUBE_BIN to a folder with kube-apiserver, kube-controller-manager, kubectl, kustomize and redis-server))
	$(CONDA) create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge $(CONDA_PACKAGES)

$(TOOLS)/helm-%/bin/helm:
	$(if $(CONDA),,$(error install micromamba, or set HELM3_BIN and HELM4_BIN to those programs))
	$(CONDA) create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge kubernetes-helm=$*

$(TOOLS)/actionlint-%/bin/actionlint:
	$(if $(CONDA),,$(error install micromamba, or set ACTIONLINT_BIN to that program))
	$(CONDA) create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge actionlint=$*

$(TOOLS)/etcd: e2e/etcd/go.mod
	cd e2e/etcd && go build -o $@ go.etcd.io/etcd/server/v3 && touch $@

$(TOOLS)/argocd: e2e/go.mod
	$(IN_E2E) go build -o $@ github.com/argoproj/argo-cd/v3/cmd && touch $@
