if obj.status.phase == "Ready" then
  return {status = "Healthy", message = "Serving"}
end
if obj.status.phase == "Failed" then
  return {status = "Degraded", message = obj.status.reason}
end
return {status = "Progressing", message = "Starting"}
