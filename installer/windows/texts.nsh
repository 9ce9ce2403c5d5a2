; The setup program's own texts. NSIS supplies those of its standard pages.

!macro Text id english chinese
  LangString ${id} ${LANG_ENGLISH} "${english}"
  LangString ${id} ${LANG_SIMPCHINESE} "${chinese}"
!macroend

!insertmacro Text Product "Precise Supervision" "精准监管"
!insertmacro Text ProjectKind "Precise Supervision project" "精准监管项目"
!insertmacro Text Purpose "Forecast violations and plan inspections" "预测违法风险，制定检查计划"
!insertmacro Text Where \
  "Precise Supervision is installed for you alone, and needs neither administrator rights nor a network.$\r$\n$\r$\nAn earlier version is replaced. Your projects, drafts and settings stay." \
  "精准监管仅为当前用户安装，无需管理员权限，也无需联网。$\r$\n$\r$\n如有旧版本，将被替换；您的项目、草稿和设置均会保留。"
!insertmacro Text WhatStays \
  "Precise Supervision will be removed from this folder. Your projects, drafts and settings stay." \
  "将从以下文件夹中卸载精准监管。您的项目、草稿和设置均会保留。"
!insertmacro Text Replacing "Removing the earlier version…" "正在移除旧版本…"
!insertmacro Text Copying "Copying files…" "正在复制文件…"
!insertmacro Text StillOpen \
  "Precise Supervision is still open. Close it, then choose Retry." \
  "精准监管仍在运行。请先将其关闭，再点击“重试”。"
!insertmacro Text Unwritable \
  "You cannot write to $INSTDIR. Choose a folder of your own." \
  "无法写入 $INSTDIR。请选择您有权限的文件夹。"
!insertmacro Text TooLong \
  "This folder's path is too long. Choose a shorter one." \
  "该文件夹的路径过长。请选择较短的路径。"
!insertmacro Text Incomplete \
  "Some files could not be written. Check that the disk has room, then install again." \
  "部分文件未能写入。请确认磁盘空间充足后重新安装。"
!insertmacro Text OldWindows \
  "Precise Supervision needs Windows 10 (version 1809) or later." \
  "精准监管需要 Windows 10（1809 版）或更高版本。"
