<?xml version="1.0" encoding="UTF-8"?>
<!-- Run by Maven: installs the npm packages and compiles src/main/solidity, each only when out of date. -->
<project name="contracts" default="compile">
  <property environment="env" />
  <property name="solidity" location="src/main/solidity" />
  <property name="compiled" location="target/contracts.json" />

  <!-- npm writes its hidden lock file last, so an interrupted install is out of date. -->
  <uptodate property="installed" srcfile="package-lock.json" targetfile="node_modules/.package-lock.json" />
  <uptodate property="current" targetfile="${compiled}">
    <srcfiles dir="." includes="package-lock.json src/main/solidity/**" />
  </uptodate>

  <macrodef name="require">
    <attribute name="program" />
    <sequential>
      <fail message="@{program} is not on the PATH. The local chain needs Node.js 20 or later, with npm.">
        <condition>
          <not><available file="@{program}" filepath="${env.PATH}" /></not>
        </condition>
      </fail>
    </sequential>
  </macrodef>

  <target name="install" unless="installed">
    <require program="node" />
    <require program="npm" />
    <exec executable="npm" failonerror="true">
      <arg line="ci --ignore-scripts --include=optional --no-audit --no-fund --no-update-notifier --loglevel=error" />
    </exec>
  </target>

  <target name="compile" depends="install" unless="current">
    <require program="node" />
    <mkdir dir="target" />
    <!-- solcjs reads its input in one call, which can fail on a pipe that is still empty; hence the shell's redirection. -->
    <exec executable="sh" failonerror="true">
      <arg value="-c" />
      <arg value="node node_modules/solc/solc.js --standard-json --base-path src/main/solidity --include-path node_modules &lt; src/main/solidity/solc.json > target/solc.out" />
    </exec>
    <!-- solcjs exits 0 whatever the compiler says, and prints remarks of its own before the JSON. -->
    <loadfile property="complaints" srcfile="target/solc.out" quiet="true">
      <filterchain>
        <linecontains><contains value="&quot;formattedMessage&quot;" /></linecontains>
        <replaceregex pattern=".*?&quot;formattedMessage&quot;:&quot;(.*?)&quot;,&quot;message&quot;.*" replace="\1" />
      </filterchain>
    </loadfile>
    <fail if="complaints" message="solc: ${complaints} (all of its output is in devnet/target/solc.out)" />
    <copy file="target/solc.out" tofile="${compiled}" overwrite="true">
      <filterchain>
        <linecontainsregexp><regexp pattern="^\{" /></linecontainsregexp>
      </filterchain>
    </copy>
  </target>
</project>
