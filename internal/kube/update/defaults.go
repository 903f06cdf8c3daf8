package update

import (
	_ "embed"
	"math"
	"strings"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/kube"
)

//go:embed defaults.yaml
var defaultsFile []byte

var constantDefaults = sync.OnceValue(func() kube.Fields {
	var all map[string]any
	if err := yaml.UnmarshalStrict(defaultsFile, &all); err != nil {
		panic(err)
	}
	return all
})

// dependentDefaults go by the name of a Go type, and run after the constant ones.
var dependentDefaults = map[string]func(kube.Fields){
	"Pod":                       defaultPod,
	"PodSpec":                   defaultServiceAccount,
	"Container":                 func(c kube.Fields) { fill(c, object{"imagePullPolicy": pullPolicy(c.Text("image"))}) },
	"ImageVolumeSource":         func(v kube.Fields) { fill(v, object{"pullPolicy": pullPolicy(v.Text("reference"))}) },
	"Volume":                    defaultVolume,
	"DeploymentStrategy":        func(s kube.Fields) { defaultRollingUpdate(s, object{"maxSurge": "25%", "maxUnavailable": "25%"}) },
	"DaemonSetUpdateStrategy":   func(s kube.Fields) { defaultRollingUpdate(s, object{"maxSurge": 0, "maxUnavailable": 1}) },
	"StatefulSetUpdateStrategy": defaultStatefulSetStrategy,
	"Job":                       defaultJob,
	"ServiceSpec":               defaultService,
	"ServicePort":               func(p kube.Fields) { fill(p, object{"targetPort": p["port"]}) },
	"NetworkPolicySpec":         defaultPolicyTypes,
	"Subject":                   defaultSubject,
	"CustomResourceDefinitionNames": func(names kube.Fields) {
		fill(names, object{"singular": strings.ToLower(names.Text("kind")), "listKind": names.Text("kind") + "List"})
	},
}

type object = map[string]any

func setDefaults(fields kube.Fields, typeName string) {
	fill(fields, constantDefaults().At(typeName))
	if set := dependentDefaults[typeName]; set != nil {
		set(fields)
	}
}

// fill copies into some fields the defaults that they lack, at any depth.
func fill(fields kube.Fields, defaults object) {
	if fields == nil {
		return
	}
	for name, value := range defaults {
		if inner, isMap := value.(object); fields[name] == nil && value != nil {
			fields[name] = plain(value)
		} else if isMap {
			fill(fields.At(name), inner)
		}
	}
}

func defaultPod(pod kube.Fields) {
	spec := pod.At("spec")
	for _, container := range append(spec.List("containers"), spec.List("initContainers")...) {
		fill(container.At("resources"), object{"requests": container.Get("resources", "limits")})
		if spec["hostNetwork"] == true {
			for _, port := range container.List("ports") {
				fill(port, object{"hostPort": port["containerPort"]})
			}
		}
	}
}

// defaultServiceAccount keeps the field and its deprecated alias equal, so either brings the other back.
func defaultServiceAccount(spec kube.Fields) {
	fill(spec, object{"serviceAccountName": spec["serviceAccount"]})
	if name := spec["serviceAccountName"]; name != nil {
		spec["serviceAccount"] = name
	}
}

func pullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || (image != "" && !hasTag && !hasDigest) {
		return "Always"
	}
	return "IfNotPresent"
}

func defaultVolume(volume kube.Fields) {
	if len(volume) == 1 && volume["name"] != nil {
		volume["emptyDir"] = object{}
	}
}

func defaultRollingUpdate(strategy kube.Fields, defaults object) {
	if strategy.Text("type") == "RollingUpdate" {
		fill(strategy, object{"rollingUpdate": defaults})
	}
}

// defaultStatefulSetStrategy adds no rollingUpdate if the type is written.
func defaultStatefulSetStrategy(strategy kube.Fields) {
	if strategy["type"] == nil || strategy["rollingUpdate"] != nil {
		fill(strategy, object{"type": "RollingUpdate"})
		defaultRollingUpdate(strategy, object{"partition": 0})
	}
}

func defaultJob(job kube.Fields) {
	spec := job.At("spec")
	if spec["parallelism"] == nil {
		fill(spec, object{"parallelism": 1, "completions": 1})
	}
	if spec["backoffLimitPerIndex"] != nil {
		fill(spec, object{"backoffLimit": math.MaxInt32})
	}
	if spec["podFailurePolicy"] != nil {
		fill(spec, object{"podReplacementPolicy": "Failed"})
	}
	fill(spec, object{"backoffLimit": 6, "podReplacementPolicy": "TerminatingOrFailed"})
	if job.Get("metadata", "labels") == nil {
		fill(job.At("metadata"), object{"labels": spec.Get("template", "metadata", "labels")})
	}
}

func defaultService(spec kube.Fields) {
	if spec.Text("sessionAffinity") == "ClientIP" {
		fill(spec, object{"sessionAffinityConfig": object{"clientIP": object{"timeoutSeconds": 10800}}})
	} else {
		delete(spec, "sessionAffinityConfig")
	}
	if hasClusterIP(spec) {
		fill(spec, object{"internalTrafficPolicy": "Cluster"})
	}
	if hasNodePorts(spec) || (hasClusterIP(spec) && spec["externalIPs"] != nil) {
		fill(spec, object{"externalTrafficPolicy": "Cluster"})
	}
	if isLoadBalancer(spec) {
		fill(spec, object{"allocateLoadBalancerNodePorts": true})
	}
}

func defaultPolicyTypes(spec kube.Fields) {
	types := []any{"Ingress"}
	if spec["egress"] != nil {
		types = append(types, "Egress")
	}
	fill(spec, object{"policyTypes": types})
}

// defaultSubject leaves alone a FlowSchema's subject, which has no name.
func defaultSubject(subject kube.Fields) {
	if kind := subject.Text("kind"); subject["name"] != nil && (kind == rbacv1.UserKind || kind == rbacv1.GroupKind) {
		fill(subject, object{"apiGroup": rbacv1.GroupName})
	}
}
