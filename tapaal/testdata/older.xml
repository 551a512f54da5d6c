<?xml version="1.0" encoding="UTF-8"?>
<pnml>
  <net id="Net-One" type="P/T net">
    <constant name="Deadline" value="4"/>
    <place id="P0">
      <graphics><position x="15.0" y="15.0"/></graphics>
      <name><value>Jobs</value></name>
      <initialMarking><value>2</value></initialMarking>
      <invariant><value>&lt;=Deadline</value></invariant>
    </place>
    <place id="P1"><name><value>Done</value></name><initialMarking><value>0</value></initialMarking></place>
    <transition id="T0"><graphics><position x="135.0" y="15.0"/></graphics><name><value>Work</value></name></transition>
    <arc id="a" source="P0" target="T0"><inscription><value>[0,inf)</value></inscription><type value="timed"/></arc>
    <arc id="b" source="T0" target="P1"><inscription><value>1</value></inscription><type value="normal"/></arc>
    <arc id="c" source="P1" target="T0"><inscription><value>[0,inf)</value></inscription><type value="tapnInhibitor"/></arc>
  </net>
</pnml>
