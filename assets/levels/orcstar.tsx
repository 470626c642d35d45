<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="orcstar" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="../art/tiles.png" width="128" height="48"/>
 <tile id="0" type="grass">
  <properties>
   <property name="cost" type="float" value="1"/>
  </properties>
 </tile>
 <tile id="1" type="road">
  <properties>
   <property name="cost" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="2" type="mud">
  <properties>
   <property name="cost" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="3" type="shallows">
  <properties>
   <property name="cost" type="float" value="4"/>
  </properties>
 </tile>
 <tile id="4" type="deep water">
  <properties>
   <property name="blocked" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5" type="wall">
  <properties>
   <property name="blocked" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6" type="tree">
  <properties>
   <property name="blocked" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="7" type="wall">
  <properties>
   <property name="blocked" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="8" type="grass">
  <properties>
   <property name="cost" type="float" value="1"/>
  </properties>
 </tile>
 <tile id="9" type="grass">
  <properties>
   <property name="cost" type="float" value="1"/>
  </properties>
 </tile>
 <tile id="10" type="grass">
  <properties>
   <property name="cost" type="float" value="1"/>
  </properties>
 </tile>
 <tile id="11" type="road">
  <properties>
   <property name="cost" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="12" type="player"/>
 <tile id="13" type="enemy"/>
 <tile id="14" type="ogre"/>
 <tile id="15" type="treasure"/>
 <tile id="16" type="guard"/>
 <tile id="17" type="hunter"/>
 <tile id="18" type="crocodile"/>
 <tile id="19" type="bat"/>
 <tile id="20" type="key"/>
 <tile id="21" type="gate">
  <properties>
   <property name="blocked" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="22" type="bush">
  <properties>
   <property name="cost" type="float" value="1.25"/>
  </properties>
 </tile>
</tileset>
