// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {AboutAgents, IdentityRegistry} from "./AboutAgents.sol";

/// The ERC-8004 validation registry, for tests.
contract ValidationRegistry is AboutAgents {
    struct Validation {
        address validator;
        uint256 agentId;
        bool answered;
        uint8 response;
        bytes32 responseHash;
        string tag;
        uint256 updatedAt;
    }

    event ValidationRequest(
        address indexed validatorAddress, uint256 indexed agentId, string requestURI, bytes32 indexed requestHash
    );
    event ValidationResponse(
        address indexed validatorAddress,
        uint256 indexed agentId,
        bytes32 indexed requestHash,
        uint8 response,
        string responseURI,
        bytes32 responseHash,
        string tag
    );

    mapping(bytes32 requestHash => Validation) private validations;
    mapping(uint256 agentId => bytes32[]) private ofAgent;
    mapping(address validator => bytes32[]) private ofValidator;

    constructor(IdentityRegistry identityRegistry) AboutAgents(identityRegistry) {}

    function validationRequest(address validator, uint256 agentId, string memory uri, bytes32 requestHash) external {
        require(validator != address(0), "no validator");
        require(validations[requestHash].validator == address(0), "request hash already used");
        require(senderControls(agentId), "not the owner or an operator");
        validations[requestHash] = Validation(validator, agentId, false, 0, 0, "", block.timestamp);
        ofAgent[agentId].push(requestHash);
        ofValidator[validator].push(requestHash);
        emit ValidationRequest(validator, agentId, uri, requestHash);
    }

    function validationResponse(bytes32 requestHash, uint8 response, string memory uri, bytes32 hash, string memory tag)
        external
    {
        Validation storage asked = find(requestHash);
        require(msg.sender == asked.validator, "not the validator");
        require(response <= 100, "response above 100");
        validations[requestHash] = Validation(msg.sender, asked.agentId, true, response, hash, tag, block.timestamp);
        emit ValidationResponse(msg.sender, asked.agentId, requestHash, response, uri, hash, tag);
    }

    function getValidationStatus(bytes32 requestHash)
        external
        view
        returns (address, uint256, uint8, bytes32, string memory, uint256)
    {
        Validation storage v = find(requestHash);
        return (v.validator, v.agentId, v.response, v.responseHash, v.tag, v.updatedAt);
    }

    function getSummary(uint256 agentId, address[] memory validators, string memory tag)
        external
        view
        returns (uint64 count, uint8 mean)
    {
        uint256 sum;
        for (uint256 i = 0; i < ofAgent[agentId].length; i++) {
            Validation storage v = validations[ofAgent[agentId][i]];
            if (v.answered && matches(validators, v.validator) && matches(tag, v.tag)) {
                count++;
                sum += v.response;
            }
        }
        mean = count == 0 ? 0 : uint8(sum / count);
    }

    function getAgentValidations(uint256 agentId) external view returns (bytes32[] memory) {
        return ofAgent[agentId];
    }

    function getValidatorRequests(address validator) external view returns (bytes32[] memory) {
        return ofValidator[validator];
    }

    function find(bytes32 requestHash) private view returns (Validation storage validation) {
        validation = validations[requestHash];
        require(validation.validator != address(0), "unknown");
    }
}
