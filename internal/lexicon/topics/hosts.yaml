# Host names in prose.

# The endings by which a dotted word in a refusal or a description is taken for a host.
endings:
  words: test invalid example com org net io dev ai app co edu gov internal local
name:
  ignore_case: true
  pattern: '\b(?:[a-z0-9-]+\.)+<<hosts/endings>>\b'

# The endings of file names that no domain has.
file-endings:
  words: >-
    png jpg jpeg gif svg webp avif heic ico bmp tif tiff pdf txt csv tsv json xml yaml yml toml html htm css js jsx ts
    tsx mjs doc docx xls xlsx ppt pptx odt rtf eml ics log gz tgz tar mp3 mp4 wav webm
# A URL with one of these schemes names a host.
network-schemes:
  words: http https ws wss ftp ftps sftp tftp ssh smb gopher dict ldap ldaps telnet smtp smtps imap imaps mailto
# So does one with one of these, but servers also borrow them for names of their own, as in git://log.
service-schemes:
  words: >-
    git svn hg rsync scp nfs redis rediss postgres postgresql mysql mariadb mssql mongodb amqp amqps mqtt mqtts nats
    kafka grpc grpcs tcp udp tls socks socks4 socks5 socks5h rtsp rtmp irc s3 gs
