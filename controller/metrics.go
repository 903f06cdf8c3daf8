package controller

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
)

var (
	actionsTotal = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "hookhealth_actions_total", Help: "Actions taken, by action and reason.",
	}, []string{"action", "reason"})
	readErrorsTotal = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "hookhealth_application_read_errors_total", Help: "Failed attempts to read Applications.",
	})

	waitingDesc = prometheus.NewDesc("hookhealth_objects_waiting", "Objects that are waiting, by reason.", []string{"reason"}, nil)
	oldestDesc  = prometheus.NewDesc("hookhealth_oldest_wait_seconds", "The longest that this leader has seen an object wait, by reason.", []string{"reason"}, nil)
	foundDesc   = prometheus.NewDesc("hookhealth_argocd_found", "1 if the leader has found this part of Argo CD. Without both it does nothing.", []string{"part"}, nil)
)

func registerMetrics(r *reconciler) (unregister func(), err error) {
	c := collector{r}
	return func() { metrics.Registry.Unregister(c) }, metrics.Registry.Register(c)
}

// A collector works the gauges out when it is asked, so that none can go stale.
type collector struct{ *reconciler }

func (collector) Describe(out chan<- *prometheus.Desc) {
	actionsTotal.Describe(out)
	readErrorsTotal.Describe(out)
	for _, desc := range []*prometheus.Desc{waitingDesc, oldestDesc, foundDesc} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	actionsTotal.Collect(out)
	readErrorsTotal.Collect(out)
	if !c.cache.started.Load() {
		return // it does not lead
	}
	gauge := func(desc *prometheus.Desc, value float64, label string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, label)
	}
	oneIf := map[bool]float64{true: 1}
	gauge(foundDesc, oneIf[c.cache.apps.HasSynced()], "applications")
	gauge(foundDesc, oneIf[c.cache.argoCD() != nil], "argocd-cm")

	waiting, oldest := map[string]float64{lifecycle.ApplicationUnknown: 0}, map[string]time.Duration{}
	for _, value := range c.settled.Range {
		if r := value.(resting); r.action == lifecycle.Wait {
			waiting[r.reason]++
			oldest[r.reason] = max(oldest[r.reason], time.Since(r.since))
		}
	}
	for reason, count := range waiting {
		gauge(waitingDesc, count, reason)
		gauge(oldestDesc, oldest[reason].Seconds(), reason)
	}
}
