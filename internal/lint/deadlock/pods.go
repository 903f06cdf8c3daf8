package deadlock

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// podLives has the kinds of which it is known when they start their Pods, and that their checks wait for them.
var podLives = map[health.GroupKind]podLife{
	podKind:                 podsOnce,
	jobKind:                 podsOnce,
	workflowKind:            podsOnce,
	"ReplicationController": podsAlways,
	"apps/ReplicaSet":       podsAlways,
	"apps/Deployment":       podsAlways,
	"apps/StatefulSet":      podsAlways,
	daemonSetKind:           podsAlways,
	"argoproj.io/Rollout":   podsAlways,
	cronJobKind:             podsLater,
}

// readWorkload reads the Pod templates of an object of any kind.
func (r reader) readWorkload(spec *yamlfile.Node) {
	isIdle := spec.Get("replicas").Text() == "0" || spec.Get("parallelism").Text() == "0" || spec.Get("suspend").Decode() == true
	if isIdle {
		return
	}
	life, isKnown := podLives[r.Kind]
	r.pods = life
	if r.Kind == workflowKind {
		r.readWorkflow(spec)
		return
	}
	r.healthIgnoresNeeds = r.Kind == daemonSetKind && spec.Get("updateStrategy", "type").Text() == "OnDelete"
	replicas, _ := spec.Get("replicas").Decode().(float64)
	for _, template := range spec.Get("volumeClaimTemplates").Items() {
		for i := range min(max(int(replicas), 1), maxOffers) {
			// A StatefulSet takes over a claim that has the name which it would give its own.
			name := fmt.Sprintf("%s-%s-%d", template.Get("metadata", "name").Text(), r.Name, i)
			r.offer(r.refTo(consumer, "", name), false)
			r.readStorage(template, name, template.Get("metadata", "name"))
		}
	}
	r.need(noRule, serviceKind, spec.Get("serviceName"))

	for _, pod := range podSpecs(spec) {
		var doubts []doubt
		if !isKnown {
			r.pods = podsAlways
			// A template that lies deeper is often for Pods that start on some later event.
			isDeep := pod.Parent().Key() != "template" || pod.Parent().Parent().Key() != "spec"
			doubts = append(doubts, doubt{condition: r.String() + " starts these Pods and is not healthy without them", isWeak: isDeep})
		}
		isForSomeNodes := len(pod.Get("nodeSelector").Fields()) > 0 || pod.Get("affinity", "nodeAffinity").Exists()
		if r.Kind == daemonSetKind && isForSomeNodes {
			doubts = append(doubts, doubt{condition: "some node matches " + r.String()})
		}
		if r.pods == podsAlways || r.Kind == podKind {
			r.labels = append(r.labels, pairsOf(pod.Parent().Get("metadata", "labels"))...)
		}
		r.readPod(pod, containersOf(pod), doubts)
	}
}

// podSpecs returns the mappings, at any depth, that have a list of containers.
func podSpecs(node *yamlfile.Node) []*yamlfile.Node {
	if node.Get("containers").IsList() {
		return []*yamlfile.Node{node}
	}
	var found []*yamlfile.Node
	for _, child := range slices.Concat(node.Fields(), node.Items()) {
		found = append(found, podSpecs(child)...)
	}
	return found
}

func pairsOf(labels *yamlfile.Node) (pairs []string) {
	for _, label := range labels.Fields() {
		pairs = append(pairs, label.Key()+"="+label.Text())
	}
	return pairs
}

func isInit(container *yamlfile.Node) bool { return container.Parent().Key() == "initContainers" }

func containersOf(pod *yamlfile.Node) []*yamlfile.Node {
	return slices.Concat(pod.Get("initContainers").Items(), pod.Get("containers").Items())
}

// readWorkflow takes each template for a Pod, with the Workflow's volumes as well as its own.
func (r reader) readWorkflow(spec *yamlfile.Node) {
	var entry, others []*yamlfile.Node
	mayRun := []doubt{{condition: r.String() + " runs the step that needs it"}}
	for _, template := range spec.Get("templates").Items() {
		containers := slices.Concat(
			[]*yamlfile.Node{template.Get("container"), template.Get("script")},
			template.Get("initContainers").Items(), template.Get("sidecars").Items(),
			template.Get("containerSet", "containers").Items(),
		)
		if template.Get("name").Text() == spec.Get("entrypoint").Text() {
			entry = containers
			r.readPod(template, containers, nil)
			continue
		}
		others = append(others, containers...)
		r.readPod(template, containers, mayRun)
	}
	r.readAccount(spec, nil)
	r.readVolumes(spec, entry, nil)
	r.readVolumes(spec, others, mayRun)
}

func (r reader) readPod(pod *yamlfile.Node, containers []*yamlfile.Node, doubts []doubt) {
	r.readAccount(pod, doubts)
	r.need(lateDependency, priorityClassKind, pod.Get("priorityClassName"), doubts...)
	r.need(lateDependency, runtimeClassKind, pod.Get("runtimeClassName"), doubts...)
	r.readVolumes(pod, containers, doubts)
	// The kubelet tries to pull without one that is missing.
	for _, secret := range pod.Get("imagePullSecrets").Items() {
		r.need(noRule, secretKind, secret.Get("name"))
	}
	for _, container := range containers {
		texts := commandOf(container)
		r.readServers(container, texts, doubts)
		if image := container.Get("image").Text(); r.program == "" && !isInit(container) {
			r.program = strings.Clone(imageTag.ReplaceAllString(image, ""))
		}
		for _, variable := range container.Get("env").Items() {
			if from := variable.Get("valueFrom"); from.Exists() {
				r.readSource(secretKind, from.Get("secretKeyRef"), "name", doubts)
				r.readSource(configMapKind, from.Get("configMapKeyRef"), "name", doubts)
			}
		}
		for _, source := range container.Get("envFrom").Items() {
			r.readSource(secretKind, source.Get("secretRef"), "name", doubts)
			r.readSource(configMapKind, source.Get("configMapRef"), "name", doubts)
		}
		if r.pods == podsOnce {
			r.readMentions(texts)
			r.readMigration(container)
		}
	}
	for _, container := range pod.Get("initContainers").Items() {
		r.readAwaitedJobs(container, doubts)
		r.readAwaitedMigration(container, doubts)
	}
}

var imageTag = regexp.MustCompile(`[:@][^/]*$`)

func (r reader) readAccount(pod *yamlfile.Node, doubts []doubt) {
	account := pod.Get("serviceAccountName")
	if account.Text() == "" {
		account = pod.Get("serviceAccount")
	}
	r.need(lateDependency, accountKind, account, doubts...)

	switch {
	case pod.Get("automountServiceAccountToken").Decode() == false || account.Text() == "default":
	case r.IsHook && r.pods == podsOnce:
		r.need(latePermission, permission, account, joinDoubts(doubts, []doubt{callsAPI})...)
	default:
		r.need(noRule, permission, account)
	}
}

func (r reader) readVolumes(pod *yamlfile.Node, containers []*yamlfile.Node, doubts []doubt) {
	isMounted := map[string]bool{}
	for _, container := range containers {
		for _, mount := range slices.Concat(container.Get("volumeMounts").Items(), container.Get("volumeDevices").Items()) {
			isMounted[mount.Get("name").Text()] = true
		}
	}
	for _, v := range pod.Get("volumes").Items() {
		mounted := isMounted[v.Get("name").Text()]
		// The scheduler wants every claim, but a Workflow gives its Pods only the volumes that they mount.
		if mounted || r.Kind != workflowKind {
			r.readClaimUse(v.Get("persistentVolumeClaim", "claimName"), doubts)
		}
		// The kubelet passes over a volume that no container mounts.
		if !mounted {
			continue
		}
		r.readSource(secretKind, v.Get("secret"), "secretName", doubts)
		r.readSource(configMapKind, v.Get("configMap"), "name", doubts)
		for _, source := range v.Get("projected", "sources").Items() {
			r.readSource(secretKind, source.Get("secret"), "name", doubts)
			r.readSource(configMapKind, source.Get("configMap"), "name", doubts)
		}
	}
}

func (r reader) readClaimUse(name *yamlfile.Node, doubts []doubt) {
	r.need(lateDependency, claimKind, name, doubts...)
	if name.Text() != "" && r.pods != podsLater {
		r.offer(r.refTo(consumer, "", name.Text()), false)
	}
}

func (r reader) readSource(kind health.GroupKind, source *yamlfile.Node, nameField string, doubts []doubt) {
	if !source.Exists() {
		return
	}
	name := source.Get(nameField)
	n := need{ref: r.refTo(kind, "", name.Text()), rule: lateDependency, doubts: doubts, key: strings.Clone(source.Get("key").Text())}
	if source.Get("optional").Decode() == true {
		n.rule = noRule
	}
	r.note(n, name)
}
