# With the append-only file on, Redis ignores a snapshot unless it is that file's base.
if [ -f restore.rdb ]; then
  [ ! -d appendonlydir ] || mv appendonlydir "before-restore-$(date +%s)"
  mkdir appendonlydir
  echo "file appendonly.aof.1.base.rdb seq 1 type b" > appendonlydir/appendonly.aof.manifest
  mv restore.rdb appendonlydir/appendonly.aof.1.base.rdb
fi
exec valkey-server --requirepass "$REDISCLI_AUTH" --save "" --appendonly yes \
  --maxmemory-policy noeviction "$@"
