<?xml version="1.0" encoding="UTF-8"?>
<!-- Run by Maven: installs the npm packages and checks the types of src/test/js, each only when out of date. -->
<project name="scripts" default="check">
  <uptodate property="installed" srcfile="package-lock.json" targetfile="node_modules/.package-lock.json" />
  <uptodate property="checked" targetfile="target/scripts.checked">
    <srcfiles dir="." includes="package-lock.json tsconfig.json src/test/js/**" />
    <srcfiles dir="../clients/javascript" />
    <srcfiles dir="../proxy-service/src/main/resources/proxy" />
  </uptodate>

  <target name="install" unless="installed">
    <exec executable="npm" failonerror="true">
      <arg line="ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error" />
    </exec>
  </target>

  <target name="check" depends="install" unless="checked">
    <exec executable="node" failonerror="true">
      <arg value="node_modules/typescript/bin/tsc" />
    </exec>
    <touch file="target/scripts.checked" mkdirs="true" />
  </target>
</project>
