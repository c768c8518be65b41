-- Run as an administrator, with a password of your own. docs/connecting.md has notes for hosted servers.

CREATE USER 'tidewater'@'%' IDENTIFIED BY 'change-me';
GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'tidewater'@'%';

-- To refuse a login without TLS, or with REQUIRE X509 one without a client certificate:
-- ALTER USER 'tidewater'@'%' REQUIRE SSL;

-- Unless it only polls, the source needs log_bin = 1, ROW and FULL, and a binlog that is kept for some days. All are MySQL's defaults.
SELECT @@log_bin, @@global.binlog_format, @@global.binlog_row_image, @@binlog_expire_logs_seconds;
-- If they differ:
-- SET PERSIST binlog_format = 'ROW';
-- SET PERSIST binlog_row_image = 'FULL';
-- SET PERSIST binlog_expire_logs_seconds = 604800;
