package kinds

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
)

// databases are those of well-known operators.
var databases = []health.GroupKind{
	"acid.zalan.do/postgresql",
	"clickhouse.altinity.com/ClickHouseInstallation",
	"elasticsearch.k8s.elastic.co/Elasticsearch",
	"k8s.mariadb.com/MariaDB",
	"kafka.strimzi.io/Kafka",
	"mongodbcommunity.mongodb.com/MongoDBCommunity",
	"mysql.oracle.com/InnoDBCluster",
	"pgv2.percona.com/PerconaPGCluster",
	"postgres-operator.crunchydata.com/PostgresCluster",
	"postgresql.cnpg.io/Cluster",
	"psmdb.percona.com/PerconaServerMongoDB",
	"pxc.percona.com/PerconaXtraDBCluster",
	"rabbitmq.com/RabbitmqCluster",
	"rds.services.k8s.aws/DBCluster",
	"rds.services.k8s.aws/DBInstance",
	"sql.cnrm.cloud.google.com/SQLInstance",
}

// IsDatabase reports whether a well-known operator keeps data for each object of a kind.
func IsDatabase(gk health.GroupKind) bool { return slices.Contains(databases, gk) }

// MayBeDatabase is [IsDatabase], and is true of a StatefulSet too.
func MayBeDatabase(gk health.GroupKind) bool { return gk == "apps/StatefulSet" || IsDatabase(gk) }
