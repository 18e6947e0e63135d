#!/bin/sh
# Process 1 of a test machine: boot.sh DEBIAN OPT EMPTY. It lives until its standard input closes.
set -eu
debian=$1 opt=$2 scratch=$3

# Every change goes to memory, and every mount is private to this namespace.
mount -t tmpfs tmpfs "$scratch"
cd "$scratch"
mkdir lower upper work root
mount --bind "$debian" lower
mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay root
cd root
mount --bind "$opt" opt
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mkdir -p dev/shm var/lib/containers
for folder in run tmp dev/shm var/lib/containers; do
    mount -t tmpfs tmpfs "$folder"
done
chmod 755 run var/lib/containers
pivot_root . mnt
umount --lazy /mnt

hostname machine
echo '127.0.0.1 localhost machine' >/etc/hosts
printf '[global]\nno-index = true\nfind-links = /opt/wheels\n' >/etc/pip.conf
echo ready
cat >/dev/null # not exec: the shell has orphans to reap
