<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-precise-supervision">
    <comment>Precise Supervision project</comment>
    <comment xml:lang="zh_CN">精准监管项目</comment>
    <icon name="precise-supervision"/>
    <glob pattern="*.supervision"/>
  </mime-type>
</mime-info>
